# SPDX-License-Identifier: GPL-2.0
# description: a second consuming reader is refused until the first has gone

load
exec 3<"$KS/trace_pipe"
for file in trace_pipe trace_raw; do
	assert_not cat "$KS/$file" 2>error
	assert_contains "$(<error)" "${MESSAGES[EBUSY]}"
done
assert_results
exec 3<&-
ksclient -f "$KS/trace_raw" >out
assert_grep '^hello magic=KRETSTAK version=1 ' out
