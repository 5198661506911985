# SPDX-License-Identifier: GPL-2.0
# description: the recordings of each release give the reports that they always did
# programs: jq
# shellcheck disable=SC2094

. "$ROOT/tests/host/lib-recordings.sh"
. "$ROOT/tests/recordings/answers.sh"

# JSON may gain keys, but each old one keeps its value.
# shellcheck disable=SC2016
keeps='def keeps($old): if ($old | type) == "object" then
		. as $new | all($old | keys[]; . as $key | $new[$key] | keeps($old[$key]))
	elif ($old | type) == "array" then
		. as $new | length == ($old | length) and
			all($old | keys[]; . as $i | $new[$i] | keeps($old[$i]))
	else . == $old end;
	keeps($released)'

for expected in "$RECORDINGS"/*.txt; do
	name=${expected%.txt}
	kretstack report "$name.ks" >text 2>err
	assert diff -u "$expected" text
	assert diff -u "$name.summary" err
	kretstack report "$name.ks" -f folded >folded
	assert diff -u "$name.folded" folded
	kretstack report "$name.ks" -f json >json
	assert_jq "$keeps" json --slurpfile released "$name.json"
done

assert_recorded_answers
