# SPDX-License-Identifier: GPL-2.0
# description: why puts first what a command died of, keeps its output and status, and records it all
# needs: slow fast
# timeout: 600

load
mkdir -p full/sub
assert_status 3 kretstack why -v --record why.ks -o live -- \
	sh -c 'echo one; cat absent 2>/dev/null; rmdir full; echo two; exit 3' >both 2>&1
assert_eq "$(grep -v '^kretstack: ' both)" "one
rmdir: failed to remove 'full': Directory not empty
two"
assert_match "$(head -n 2 live)" '^probably: rmdir\(2\) failed with ENOTEMPTY, which began in shmem_rmdir
  (likely )?because simple_empty\(.*\) = 0|probably after the call to simple_empty'
assert_grep '^1 call, by rmdir-.*: rmdir\((pathname=)?"full"\)$' live
assert_grep '^Other failures' live
assert_grep '^ +1  openat\(2\) "absent" ENOENT from ' live
assert_no_grep '^ +([2-9]|[0-9][0-9]+)  openat\(2\) "/usr/lib/locale' live

kretstack report why.ks --view why -v >replayed
assert_eq "$(<replayed)" "$(<live)"
kretstack report why.ks --view why --errno ENOENT -f json --all >out
assert_jq 'map(select(.type == "why")) | length > 0 and all((.inside // .).outcome == "ENOENT")' out

assert_status 1 kretstack why -- false >out 2>err
assert_grep '^the cause is not known: false-[0-9]+ chose to exit with status 1' out
assert_no_grep 'failed with' out

assert_status 2 kretstack why 2>err
assert_grep 'why needs a COMMAND' err
