# SPDX-License-Identifier: GPL-2.0
# description: --where keeps the same calls in the kernel as in a report

ids() { calls | sed -E 's/.*[( ]id=([0-9]+).*/\1/' | xargs; }

# keeps CONDITION ID...
keeps() {
	visits 0 6 trace ksmember_visit --arg id --where "$1"
	assert_eq "$(ids)" "${*:2}" "the calls with $1"
	said "6 calls: $(($# - 1)) recorded"
	tool 0 report all.ks --where "$1"
	assert_eq "$(ids)" "${*:2}" "the saved calls with $1"
}

load
load_fixture ksmember
visits 0 6 record ksmember_visit -o all.ks -a --arg 'it->name,it->state,it->negative'
keeps 'it->name ~ "/etc/*" && ret == ENOENT' 3 5
keeps 'it->state == KSMEMBER_DONE || !((id & 6) != 0 || ret < id)' 0 2 5
keeps 'it->name == "/etc/t;w\"o" && it->negative < -2 && it != NULL' 2 5

tool 1 report all.ks --where 'it->port == 80'
said 'calls of ksmember_visit were saved without it->port'
tool 1 trace ksmember_visit --where 'id & O_CREAT'
said 'no enum has a O_CREAT'
