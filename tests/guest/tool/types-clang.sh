# SPDX-License-Identifier: GPL-2.0
# description: what Clang has dropped from a static function is unknown, and the rest is shown
# needs: slow debian-modules
# kernels: 6.12
# programs: clang-19

load
expected=('ksclang_intact(first=10, second="b") = 10' 'ksclang_unused_first = 23'
	'ksclang_constant_second = 29' 'ksclang_ignored_result(first=10) = ?'
	'ksclang_inner(first=10) = 11' 'ksclang_outer(first=10) = 11')
functions=(ksclang_{intact,unused_first,constant_second,ignored_result,inner,outer})

# From the module's file, and then from the kernel as it loads.
tool 0 trace "${functions[@]/#/ksclang:}" --args -- insmod "$FIXTURES/ksclang.ko" run=10
assert_calls "${expected[@]}"
said 'the arguments of ksclang:ksclang_unused_first are unknown, as Clang may have dropped some'
said 'the result of ksclang:ksclang_ignored_result is unknown'

run=(-- sh -c 'echo 10 >/sys/module/ksclang/parameters/run')
tool 0 record "${functions[@]}" --args -o calls.ks "${run[@]}"
tool 0 report calls.ks
assert_calls "${expected[@]}"

tool 0 trace 'ksclang:*' --errors "${run[@]}"
assert_eq "$(calls)" 'ksclang_sink = -22 EINVAL'

tool 0 trace ksclang_constant_second --args --lines --module-file "$FIXTURES/ksclang.ko" "${run[@]}"
assert_calls 'ksclang_constant_second(first=10, ...) = 29'
