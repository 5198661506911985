# SPDX-License-Identifier: GPL-2.0
# description: one run has a refused call, a failed fault, a short write, output and signals
# needs: slow
# timeout: 900

load
mkdir small
mount -t tmpfs -o size=16k none small
cat >script <<'END'
confine errno 83 mkdir refused
confine kill 83 mkdir killed
ends break-strict-mode
ends fill-mapping small/segment
rm small/segment
ends write-once small/file
sleep 99 &
kill $!
wait $!
END
assert_status 143 kretstack why --all -f json -o out -- sh script
umount small

assert_jq 'map(.form) | contains(["fault", "short_write"])' out
# The debug kernel has no seccomp.
[[ ! -d /proc/sys/kernel/seccomp ]] || assert_jq 'map(.form) | contains(["seccomp"])' out
assert_jq 'last | .kind == "signal" and .signal.name == "SIGTERM" and .signal.sender.syscall == "kill"' out
