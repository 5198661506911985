# SPDX-License-Identifier: GPL-2.0
# description: the release's recordings give the reports that the released tool gives
# needs: slow release
# programs: jq

. "$ROOT/tests/host/lib-recordings.sh"

# JSON may gain keys, but each old one keeps its value.
# shellcheck disable=SC2016
keeps='def keeps($old): if ($old | type) == "object" then
		. as $new | all($old | keys[]; . as $key | $new[$key] | keeps($old[$key]))
	elif ($old | type) == "array" then
		. as $new | length == ($old | length) and
			all($old | keys[]; . as $i | $new[$i] | keeps($old[$i]))
	else . == $old end;
	keeps($released)'

for recording in "$RECORDINGS"/v1*.ks; do
	for options in '' '-f folded' '--errors' '--errno ENOENT -f folded' '-f json'; do
		read -ra arguments <<<"$options"
		"$RELEASED_TOOL" report "$recording" "${arguments[@]}" >released 2>released.err
		kretstack report "$recording" "${arguments[@]}" >today 2>today.err
		assert test -s released
		if [[ $options == *json ]]; then
			assert_jq "$keeps" today --slurpfile released released
		else
			assert diff -u released today
		fi
		assert_contains "$(<today.err)" "$(<released.err)" "the summary"
	done
done
