# SPDX-License-Identifier: GPL-2.0
# description: the totals equal a grouping of the same calls, recorded one by one

specs=(do_filp_open vfs_read vfs_write tcp_sendmsg udp_rcv ksfix_leaf)
start mode=count comm=mixed
control "${specs[@]}"
ksclient 'set comm=mixed' "${specs[@]}" start '!mixed 5' \
	"!printf mixed >/proc/self/comm; echo paths count=200 value=-5 >$FIX/run" >calls

awk 'BEGIN { name[-2] = "ENOENT"; name[-5] = "EIO" }
	$1 == "stack" {
		gsub(/frames=|!/, "", $5)
		for (i = split($5, frame, ";") - 1; i; i--) folded[$2] = folded[$2] frame[i] ";"
	}
	$1 == "call" {
		value = substr($5, 7)
		n[folded["id=" substr($4, 7)] (value in name ? name[value] : "ok")]++
	}
	END { for (key in n) print key, n[key] }' calls | sort >grouped

# Calls from two places in one function are two lines of counts.
awk '{ gsub(/ \[[a-z0-9_]*\]/, ""); n[$1] += $2 } END { for (key in n) print key, n[key] }' \
	"$KS/counts" | sort >counted
assert_ge "$(wc -l <counted)" 205
assert diff grouped counted
