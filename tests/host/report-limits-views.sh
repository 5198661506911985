# SPDX-License-Identifier: GPL-2.0
# description: no view takes much memory or time for a small recording, and large real ones open whole
# needs: slow
# programs: python3 jq
# timeout: 600

. "$ROOT/tests/host/lib-excess.sh"

refused many-open-calls 'MB of memory' --view inflight
refused stats 'MB of memory'
refused facts 'MB of memory' --view why
refused deep-tree 'MB of names' -f svg
refused bushy-tree 'MB of memory' -f svg -o bushy.svg
assert_not test -e bushy.svg

# These are within the limits, but would make a careless search quadratic.
excess continued-message crowded-ids outcomes functions
assert capped report continued-message.ks --view why >/dev/null
assert capped report crowded-ids.ks
assert capped report outcomes.ks -f svg -o outcomes.svg
assert_grep 'data-outcome="E4095"' outcomes.svg
assert capped report functions.ks -f svg -o functions.svg
assert_grep '>100000 functions<' functions.svg

excess million deep-million templates
assert_eq "$(capped report deep-million.ks --view count -f json | jq -s 'map(.count) | add')" 1000001
assert_eq "$(capped report million.ks --all | grep -c '| function = 0')" 1000000
assert_eq "$(capped report million.ks -f json | grep -o '"type":"return"' | wc -l)" 1000000
assert_eq "$(capped report million.ks -f perfetto | grep -c '"ph":"X"')" 1000001
assert_eq "$(capped report million.ks --view count -f json | jq -s 'map(.count) | add')" 1000001
assert capped report million.ks --view why >/dev/null
assert_eq "$(capped report templates.ks | grep -c ENOENT)" 2000
assert_eq "$(capped report templates.ks -f folded | grep -c 'ENOENT 2$')" 1000
