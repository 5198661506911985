# SPDX-License-Identifier: GPL-2.0
# description: the totals equal a grouping of the same calls, recorded one by one

specs=(do_filp_open vfs_read vfs_write tcp_sendmsg udp_rcv ksfix_leaf)
start mode=count comm=mixed ret=int
control "${specs[@]}"
named mixed fix paths count=200 value=-5
mixed 5
sed 's/ \[[a-z0-9_]*\]//g' "$KS/counts" | grep -v asm_ | sort >counted

control "${specs[@]/#/del }" 'set mode=stream' "${specs[@]}"
named mixed fix paths count=200 value=-5
mixed 5
awk 'function flush() { if (stack) n[stack outcome]++; stack = "" }
	$1 == "=>" { sub(/\+.*/, "", $2); stack = $2 ";" stack; next }
	{ flush(); outcome = $7 ~ /^E/ ? $7 : "ok" }
	END { flush(); for (key in n) print key, n[key] }' "$KS/trace" | grep -v asm_ | sort >grouped

# Calls from two places in one function are two lines of counts.
awk '{ n[$1] += $2 } END { for (key in n) print key, n[key] }' counted | sort >merged
assert_ge "$(wc -l <merged)" 205
assert diff grouped merged
