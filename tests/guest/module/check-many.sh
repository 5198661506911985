# SPDX-License-Identifier: GPL-2.0
# description: a long list of checks stays within the memory cap

load memory_mb=8
printf 'check absent:function\n%.0s' {1..2000} >list
ksclient "$(<list)" >out
assert_no_grep '^refusal' out
