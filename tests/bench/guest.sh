# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# The benchmark inside its guest: runs the sections that its arguments name.
set -eu
shopt -s inherit_errexit extglob
. "$ROOT/tests/guest/lib.sh"
. "$ROOT/tests/bench/table.sh"
. "$ROOT/tests/bench/meter.sh"
. "$ROOT/tests/bench/workloads.sh"
. "$ROOT/tests/bench/tracers.sh"
. "$ROOT/tests/bench/per-call.sh"
. "$ROOT/tests/bench/whole-run.sh"
. "$ROOT/tests/bench/trees.sh"
. "$ROOT/tests/bench/trials.sh"
. "$ROOT/tests/bench/user.sh"
. "$ROOT/tests/bench/scaling.sh"
. "$ROOT/tests/bench/cpus.sh"

cd "$TMP"
mkdir "$METER"
insmod "$MODULE"
load_fixture ksfix
offer_module

echo "Linux $(uname -r), $(bpftrace --version), $(perf --version)"
if [[ $CLOCK == wall ]]; then
	echo "Wall time. Costs are in nanoseconds of CPU time."
else
	echo "Costs are instructions under emulation, not cycles. A millisecond is a million of them,"
	echo "or a wait of that length."
fi
for section; do
	"section_$section"
done
((MISSED == 0))
