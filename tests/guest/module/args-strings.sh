# SPDX-License-Identifier: GPL-2.0
# description: strings are copied at entry, up to 255 bytes and up to the edge of a page

start probes=ksfix_string args=str,ustr
printf -v full 'x%.0s' {1..255}
printf hello >"$FIX/string"
printf '\0' >"$FIX/string"
printf %s "$full" >"$FIX/string"
printf %s "${full}y" >"$FIX/string"
assert_results 'ksfix_string("hello", "hello") = 5' 'ksfix_string("", "") = 1' \
	"ksfix_string(\"$full\", \"$full\") = 255" "ksfix_string(\"$full\"..., \"$full\"...) = 256"
