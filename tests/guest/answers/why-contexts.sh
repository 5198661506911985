# SPDX-License-Identifier: GPL-2.0
# description: one run follows errors into workers, timers, threads, a helper and the network, and finds the owner of a lock
# needs: slow smp
# timeout: 600

load
load_fixture kshand
ip link set lo up
cat >script <<'END'
for request in work work_stores poll timer hrtimer new_thread old_thread interrupt helper; do
	hands $request
done
bash -c ': <>/dev/tcp/127.0.0.1/81'
hands hold &
until grep -q kshand_hold /proc/$!/stack; do sleep 1; done
timeout 20 hands lock
status=$?
kill -9 $!
exit $status
END
assert_status 124 kretstack why --all -f json -o out -- sh script

origin_is() {
	assert_jq "any(.type == \"why\" and .error == \"$1\" and .origin.function == \"$2\" and
		(.origin.context // \"task\") == \"$3\")" out
}
origin_is EREMOTEIO kshand_send task
origin_is EBADMSG kshand_stores_fn task
origin_is ETIME kshand_give_up task
origin_is ENOLINK kshand_check_link softirq
origin_is EL2HLT kshand_check_clock hardirq
origin_is ENOMEDIUM kshand_start_up task
origin_is EPROTO kshand_serve task
origin_is EOVERFLOW kshand_interrupt_fn hardirq
origin_is ECONNREFUSED tcp_v4_rcv softirq
assert_jq 'any(.type == "why" and .error == "ENOENT" and any(.path[]; .function == "kernel_execve" and .link))' out
assert_jq 'last.wait.blockers[0] | .kind == "mutex" and (.text | test("holds; that sleeps in ioctl"))' out
