# SPDX-License-Identifier: GPL-2.0
# description: a module's file that is compressed with zstd gives its functions, types and lines
# programs: zstd

load
zstd -q "$FIXTURES/ksodd.ko" -o ksodd.ko.zst
tool 0 list ksodd:ksodd_cloned --module-file ksodd.ko.zst
said 'its functions are taken from ksodd.ko.zst'
assert_grep '# int ksodd_cloned\(int value\)' out

tool 0 trace ksodd:ksodd_cloned --lines --module-file ksodd.ko.zst -- \
	insmod "$FIXTURES/ksodd.ko" run=1
assert_grep '^ => ksodd_cloned \[ksodd\] at .*ksodd.c:[0-9]+$' out
