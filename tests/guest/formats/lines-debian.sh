# SPDX-License-Identifier: GPL-2.0
# description: --lines finds Debian's debug package, and agrees with addr2line
# needs: slow
# kernels: 6.12
# programs: addr2line
# timeout: 900

debug=$CACHE/kernels/6.12/dbg/usr/lib/debug
vmlinux=$debug/boot/vmlinux-$(uname -r)
[[ -e $vmlinux ]] || fail "run 'tests/vm/setup dbg' first"
mkdir -p /usr/lib/debug
mount --bind "$debug" /usr/lib/debug
trap 'umount /usr/lib/debug' EXIT

load
kretstack trace do_filp_open -e -l -f json -- "$WORKLOADS/opens" 1 >calls 2>err
assert_no_grep warning err
assert_jq '.[0].stack | .[0].file == "fs/namei.c" and all(.line > 0) and any(.inlined)' calls

nm "$vmlinux" >symbols
jq -r '.stack[1:][]? | "\(.function) \(.offset)"' calls | while read -r function offset; do
	printf '%x\n' $((0x$(grep -m 1 " $function$" symbols | cut -c 1-16) + offset - 1))
done >addresses
assert_eq "$(jq -r '.stack[1:][]? | .inlined[]?, . | "\(.file):\(.line)"' calls | sed 's|.*/||')" \
	"$(addr2line -s -i -e "$vmlinux" <addresses | cut -d ' ' -f 1)"

kretstack count brd:brd_alloc -l -- modprobe brd rd_nr=1 >text
assert_grep '^ => brd_init.* \[brd\] at drivers/block/brd.c:[0-9]+$' text
