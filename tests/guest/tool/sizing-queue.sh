# SPDX-License-Identifier: GPL-2.0
# description: a tool waits for its turn while others take memory, but not for a suspended one
# needs: slow
# kernels: 6.12

load
exec 8</dev/kretstack
flock 8
kretstack trace do_mkdirat >out 2>err 8<&- &
reader=$!

# Each wait for the lock lasts 20 seconds.
for mb in {1..25}; do
	control "set buffer_kb=$((8192 + mb * 1024))"
	nap 1
done
assert_not is_tracing "$reader" err
wait_until is_tracing "$reader" err
stop
