# SPDX-License-Identifier: GPL-2.0
# description: --lines never reads a file of another build, however alike
# programs: objcopy

load_both
kretstack record ksfix_leaf -o calls.ks -- "${DRIVE[@]}" chain
mkdir -p tree/a tree/b
other_build tree/a/ksfix.ko

kretstack report calls.ks -l --module-file tree/a/ksfix.ko >text 2>err
assert_grep '^ => ksfix_inner\+[^ ]* \[ksfix\]$' text
assert_grep 'tree/a/ksfix.ko is not the build that was traced' err

cp "$FIXTURES/ksfix.ko" tree/b/
kretstack report calls.ks --vmlinux tree >text
assert_grep '^ => ksfix_inner.* at .*ksfix_stacks.c:[0-9]+$' text

# The totals do not say which build made their calls.
kretstack count ksfix:ksfix_leaf --vmlinux tree -- \
	sh -ec "echo chain >$RUN; rmmod ksfix; insmod tree/a/ksfix.ko" >text 2>err
assert_grep '^ => ksfix_inner\+[^ ]* \[ksfix\]$' text
assert_grep 'module ksfix was replaced by another build' err
