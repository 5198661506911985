# SPDX-License-Identifier: GPL-2.0
# description: a renamed function is found, and one with a clone or with no return gets a warning

load
load_fixture ksodd
tool 0 trace ksodd_renamed ksodd_cloned do_exit -- sh -c 'echo -5 >/sys/module/ksodd/parameters/run'
assert_calls 'ksodd_renamed.isra.0 = -5 EIO' 'ksodd_cloned = -5 EIO'
said 'the compiler renamed ksodd_renamed: probing ksodd_renamed.isra.0'
said 'no prototype for ksodd_renamed.isra.0'
said 'some calls of ksodd_cloned bypass it for its clone ksodd_cloned.constprop.0'
said 'do_exit never returns'
