# SPDX-License-Identifier: GPL-2.0
# description: frames keep their names when another module takes their addresses

# The loader is free to choose other addresses, so try until it takes the same.
took_same_addresses() {
	local before after

	control clear
	load_fixture ksfail fail=0
	before=$(</sys/module/ksfail/sections/.text)$(</sys/module/ksfail/sections/.init.text)
	rmmod ksfail
	load_fixture ksnext
	after=$(</sys/module/ksnext/sections/.text)$(</sys/module/ksnext/sections/.init.text)
	rmmod ksnext
	[[ $before == "$after" ]]
}

load probes=filp_open
wait_until took_same_addresses
read_records
assert_whole "${stacks[0]}" 'filp_open ksfail_open ksfail_find ksfail_setup ksfail_init'
assert_whole "${stacks[2]}" 'filp_open ksnext_open ksnext_find ksnext_setup ksnext_init'
ksclient -f "$KS/trace_raw" >out
assert_grep '^stack id=[1-9].*;ksfail_open;ksfail_find;' out
assert_grep '^stack id=[1-9].*;ksnext_open;ksnext_find;' out

control 'del filp_open' 'set mode=count' filp_open
wait_until took_same_addresses
for name in ksfail ksnext; do
	assert_grep ";${name}_find[^;]*;${name}_open[^;]*;filp_open;ENOENT 1$" "$KS/counts"
done
