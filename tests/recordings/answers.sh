# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2094

# The recordings of why are of one command, on x86-64 and on arm64. The words of an answer may
# improve, but each must keep giving the same facts on either architecture.
assert_recorded_answers() {
	local name

	for name in v2-why v2-why-arm64; do
		kretstack report "$ROOT/tests/recordings/$name.ks" --view why -f json >json 2>err
		assert_jq 'map(select(.type == "why"))[0] | .outcome == "ENOTEMPTY" and
			any(.args[]; .value == "/run/full") and
			.origin.function == "shmem_rmdir" and .reason.function == "simple_empty" and .proved and
			.check.function == "shmem_rmdir" and (.tests[0].text | contains("simple_empty"))' json
		assert_no_grep warning err
	done
}
