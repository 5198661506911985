# SPDX-License-Identifier: GPL-2.0
# description: fail never fails another task's call, and nothing stays armed after kill -9
# needs: smp
# kernels: 6.12 debug arm64
# timeout: 400

load
load_fixture ksfault
(
	trap '' TERM
	while [[ ! -e stop ]]; do
		echo text >/dev/ksfault || echo failed >>failures
		echo >>writes
		nap 0.02
	done
) &
other=$!

# The other task's allocations are outstanding now and then, and the module stays loaded.
status=0
kretstack fail --module ksfault --module-file "$FIXTURES/ksfault.ko" --may-crash -f json -- \
	sh -c 'sleep 0.2; echo text >/dev/ksfault' >out 2>err || status=$?
assert_match "$status" '^[04]$' "the status, after $(<err)"
assert_jq 'map(select(.direct)) | length == 8 and all(.reached and .findings == [])' out

kretstack fail ksfault:ksfault_check --may-crash -- bash -c 'until [[ -e stop ]]; do
	echo text >/dev/ksfault && echo >works || echo >fails; sleep 0.1; done' >out 2>err &
tool=$!
wait_until test -e fails
assert_not test -e works
kill -9 $tool
wait_until test -e works

touch stop
wait $other
assert_not test -e failures
assert_ge "$(wc -l <writes)" 20 "the other task's writes"
