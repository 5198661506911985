# SPDX-License-Identifier: GPL-2.0
# description: why follows modules that load where others were, and --rerun one whose code and data have moved

# shellcheck source=tests/guest/shared/lib-branch.sh
. "$ROOT/tests/guest/shared/lib-branch.sh"

load
fails="insmod $FIXTURES/ksbranch.ko init_value=0x20000000"

# In the second run another module has taken the addresses that it had in the first.
assert_not kretstack why ksbranch:ksbranch_init -i 'ksbranch:*' --rerun -f json -- \
	sh -c "if test -e ran; then insmod $FIXTURES/ksfix.ko; fi; touch ran; $fails" >out
assert_jq 'map(select(.type == "why"))[0] | .rerun == "jump" and
	([.tests[-1] | .left.value, .right.value] | sort) == [286331153, 536870912]' out

# This copy jumps if above, not if below, and has EDOM for ERANGE. Both load at the same addresses.
if is_x86; then
	changes=(-e 's/\(\x39.\x00\x00\x00\x00\)\x72/\1\x77/' -e 's/\(\x39.\x00\x00\x00\x00\x0f\)\x82/\1\x87/'
		-e 's/\xb8\xde\xff\xff\xff/\xb8\xdf\xff\xff\xff/')
else
	changes=(-e 's/\x20\x04\x80\x12/\x00\x04\x80\x12/')
	# The condition shares a byte with the distance.
	for high in 0 2 4 6 8 a c e; do
		changes+=(-e "s/\\x6b\\x${high}3\\(.\\x00\\x54\\)/\\x6b\\x${high}8\\1/")
	done
fi
LC_ALL=C sed "${changes[@]}" "$FIXTURES/ksbranch.ko" >reversed.ko
assert_eq "$(cmp -l reversed.ko "$FIXTURES/ksbranch.ko" | wc -l)" 2
assert_not kretstack why ksbranch:ksbranch_init -i 'ksbranch:*' --all -f json -- \
	sh -c "insmod reversed.ko; $fails" >out
assert_jq 'map(select(.type == "why") | .tests[-1].op) | sort == ["<", ">"]' out
