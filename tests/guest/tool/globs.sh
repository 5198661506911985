# SPDX-License-Identifier: GPL-2.0
# description: globs and --exclude choose functions, skip what cannot be probed, and say how many

load
load_fixture ksfix
load_fixture ksodd
start trace 'ksodd_*' 'ksfix_[oim][uni][tnd]*' -x 'ksfix_m*' -x '*_init' -x ksodd:ksodd_renamed
scenario chain value=1
echo 2 >/sys/module/ksodd/parameters/run
stop
assert_calls ksfix_{inner,outer}' = 1' ksodd_cloned{,.constprop.0}' = 2'
said 'skipped 1 function that cannot be probed'
said 'tracing 4 functions'
# The newest pahole also leaves out the function that has a clone.
untyped=1
[[ $KERNEL != *newest ]] || untyped=2
said "no prototype for $untyped matched function"

tool 1 trace ksfix_leaf -x 'ksfix:*'
said '--exclude leaves no function'
tool 1 trace 'ksodd:*untraced'
said 'none of the functions that match can be probed: ksodd_untraced has no ftrace site'
