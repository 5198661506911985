# SPDX-License-Identifier: GPL-2.0
# description: a journal's unfinished trial is a crash if the machine has booted since, and the rest go on
# needs: fast slow
# kernels: 6.12 arm64
# programs: python3
# timeout: 300

load
try 3 leak --journal journal --trials 3
assert_grep '^13 places can fail; 2 were handled, 10 were not tried$' out

# As a crash in the third trial leaves it: with no end, and with half a line.
head -n -1 journal | sed "s/$(</proc/sys/kernel/random/boot_id)/earlier/" >torn
printf 'end\t' >>torn
try 3 leak --journal torn --trials 1 -f junit
python3 - <<-'END'
import xml.etree.ElementTree as xml
suite = xml.parse("out").getroot()
assert [failure.get("type") for failure in suite.iter("failure")] == ["leak", "crash"], xml.tostring(suite)
assert "ksfault_init" in suite[2][0].text and "kthread_create_on_node" in suite[2].get("name")
assert (len(suite), suite.get("failures"), suite.get("skipped")) == (13, "2", "9"), suite.attrib
END
assert_eq "$(grep -c ^try torn)" 4 'the trials that have begun'

try 125 none --journal torn
assert_grep 'torn is not the journal of this module, command and kernel' err
