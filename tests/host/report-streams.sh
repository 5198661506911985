# SPDX-License-Identifier: GPL-2.0
# description: report holds stacks in memory and not calls, and one file at a time for totals
# programs: python3

. "$ROOT/tests/host/lib-recordings.sh"
synthesize host function caller 2000 >large.ks
synthesize host function caller >small.ks
fleet=()
for _ in {1..500}; do
	fleet+=(small.ks)
done

# The calls are 160 MB.
ulimit -v 65536 -n 64
assert_eq "$(kretstack report large.ks -f folded)" 'caller;function;ENOENT 2000000'
assert_eq "$(kretstack report large.ks | grep -c ENOENT)" 2000000
assert_eq "$(kretstack report "${fleet[@]}" -f folded)" 'caller;function;ENOENT 1500'
