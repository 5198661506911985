# SPDX-License-Identifier: GPL-2.0
# description: recordings merge in order, whatever time namespace they were made in
# needs: CONFIG_TIME_NS

load_both
kretstack record ksfix_leaf -o first.ks -- "${DRIVE[@]}" 'chain value=-1'
unshare --time --fork --monotonic 86400 \
	kretstack record ksfix_leaf -o second.ks -- "${DRIVE[@]}" 'chain value=-2'
assert_match "$(kretstack report second.ks first.ks)" 'EPERM.*ENOENT'
