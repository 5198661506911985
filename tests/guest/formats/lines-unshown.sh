# SPDX-License-Identifier: GPL-2.0
# description: --lines warns of a module without debug information only if the output has its frames

load_both
load_fixture ksodd
both=(sh -c "echo chain >$RUN; echo -5 >/sys/module/ksodd/parameters/run")
kretstack record ksfix_leaf ksodd_cloned -o calls.ks -- "${both[@]}"
kretstack report calls.ks --lines --errno EIO >text 2>err
assert_grep 'no source lines for module ksodd' err
assert_no_grep 'module ksfix' err

for format in json folded pprof; do
	kretstack report calls.ks --lines -f "$format" -o "out.$format" 2>err
	assert_eq "$(grep -c 'no source lines for module ks' err)" 2 "the warnings with $format"
done
