# SPDX-License-Identifier: GPL-2.0
# description: a string that cannot be read is shown as a fault

start probes=ksfix_string args=str,ustr
fix bad_strings
# str follows a user pointer too, but ustr never shows kernel memory.
assert_results 'ksfix_string(NULL, NULL) = 1' 'ksfix_string(<fault>, <fault>) = 2' \
	'ksfix_string("x", <fault>) = 3' 'ksfix_string(<fault>, <fault>) = '{4,5}
