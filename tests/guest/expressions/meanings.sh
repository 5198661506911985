# SPDX-License-Identifier: GPL-2.0
# description: --args shows the kernel's common structs as names and addresses, in trees too
# needs: CONFIG_IPV6
# programs: ip

load
echo text >note
cat >work <<'END'
read -r _ <note
read -r _ </no/such/file
ip link set lo up
echo >/dev/udp/127.0.0.1/7777
echo >/dev/udp/::1/7778
kill -0 $$
END
tool 0 record -a -o all.ks do_filp_open vfs_open vfs_read __dev_change_flags __ip4_datagram_connect \
	udp_sendmsg udpv6_sendmsg "${SYS}_connect" security_task_kill \
	-- unshare -n bash work
tool 0 report all.ks
assert_grep 'do_filp_open\(dfd=-100, pathname="/no/such/file", op=0x' out
assert_grep 'vfs_open\(path="note", ' out
assert_grep 'vfs_read\(file="note", ' out
assert_grep '__dev_change_flags\(dev="lo", ' out
assert_grep 'connect\(fd=[0-9], uservaddr=\[::1\]:7778, ' out
assert_grep '__ip4_datagram_connect\(sk=0\.0\.0\.0:[0-9]+, uaddr=127\.0\.0\.1:7777, ' out
assert_grep 'udp_sendmsg\(sk=127\.0\.0\.1:[0-9]+->127\.0\.0\.1:7777, ' out
assert_grep 'udpv6_sendmsg\(sk=\[::1\]:[0-9]+->\[::1\]:7778, ' out
assert_grep 'security_task_kill\(p="bash", ' out

tool 0 report all.ks -f json --where 'pathname->name ~ "/no/*" && pathname ~ "*file"'
assert_jq 'map(select(.type == "return").args[1]) | length == 1 and
	(.[0] | .text == "/no/such/file" and (.value | test("^0xfff[0-9a-f]{13}$")))' out

tool 1 tree openat -i do_filp_open -a --where 'filename ~ "/no/*"' -- cat /dev/null /no/a
assert_grep 'do_filp_open\(dfd=-100, pathname="/no/a", ' out
assert_no_grep '/dev/null' out
