# SPDX-License-Identifier: GPL-2.0
# description: what a helper has handed to a module is its leak, wherever the helper is; a cache is not
# needs: own-boot slow

# life ARG...: the tool is not told of the module's file, and its helpers' module loads late.
life() {
	insmod "$FIXTURES/kslend.ko" 2>/dev/null || true
	insmod "$FIXTURES/ksborrow.ko" "$@" && rmmod ksborrow
}
export -f life

load
kretstack leaks --module ksborrow --fail-on-leak -- bash -c life >out || fail "$(<out)"
assert_grep '^total: 0 of [1-9]' out
assert_grep '^note: --indirect lists [1-9]' out

# A probe in lib/ is then a breakpoint, whose handler runs as an NMI on x86.
[[ ! -e /proc/sys/debug/kprobes-optimization ]] || echo 0 >/proc/sys/debug/kprobes-optimization
assert_status 3 kretstack leaks --module ksborrow --fail-on-leak -f json -- bash -c 'life leak=1' >out
jq -r 'select(.type == "leak") |
	"\(first(.stack[] | select(.module == "ksborrow")).function) \(.function) \(.count) \(.bytes)"' out |
	sed -E 's/_noprof|_node|_full//g; s/ (__)?ioremap[a-z_]* / ioremap /' | LC_ALL=C sort -u >found
assert_eq "$(grep -v '^as_file' found)" 'as_mappings ioremap 1 4096
as_mappings vmap 1 8192
as_reference kslend_look_up 1 4
as_result kslend_create 1 111
into_data __kfifo_alloc 1 512
into_heap kslend_fill 1 4096
into_stack sg_alloc_table 1 128
with_no_handle kslend_register 1 24'
assert_grep '^as_file debugfs_create_file 1 null$' found
assert_jq '.[] | select(.type == "leak_total") | .max_false == 0 and .unwatched + .unpaired == []' out

# With share=0 there is no pool for NMIs. The second tracer hooks the helper's return first.
if is_x86; then
	unload
	load share=0
fi
assert_status 3 kretstack leaks --module ksborrow --fail-on-leak -- \
	kretstack trace kslend_create -o /dev/null -- bash -c 'life leak=1' >out
assert_grep '^__kfifo_alloc(_node)?: 1 of' out
assert_grep '^kslend_create: 1 of' out
