# SPDX-License-Identifier: GPL-2.0
# description: --arg saves a module's members of every kind, and a wrong one lists the right ones

load
load_fixture ksmember
visits 0 1 trace ksmember_visit --arg 'it->port,it->low,it->negative,it->state,it->name,it->tag' \
	--arg 'it->second,it->both,it->owner,it->parts[1].sizes[2],it->next->part->label,it->nothing' \
	--arg 'it[0].name[1]'
assert_calls 'ksmember_visit(it->port=8080, it->low=5, it->negative=-3, it->state=KSMEMBER_IDLE, it->name="/etc/zero", it->tag="full", it->second=2, it->both=61:02, it->owner=1000, it->parts[1].sizes[2]=60, it->next->part->label="part", it->nothing=NULL, it[0].name[1]=101) = 0'

visits 0 2 trace ksmember_find -a --arg 'ret->state' --arg 'ret->name' -f json
assert_jq 'map(select(.type == "return").args) == [
	[{name: "id", value: 0}, {name: "ret->state", value: 0, enum: "KSMEMBER_IDLE"},
	 {name: "ret->name", value: "/etc/zero"}],
	[{name: "id", value: 1}, {name: "ret->state", value: null, fault: true},
	 {name: "ret->name", value: null, fault: true}]]' out

visits 0 0 trace 'ksmember_*' --arg 'it->id'
assert_calls 'ksmember_visit(it->id=<fault>) = '{0,2,4}
said 'skipped 2 functions without an argument or member'

tool 1 trace 'ksmember_*' --arg 'it->part->size'
said 'struct ksmember_part has no member size; it has sizes, label'
said $'kretstack:   it->part->size\nkretstack:             ^'
tool 1 trace ksmember_visit --arg item
said 'int ksmember_visit(struct ksmember_item *it, int id) has no argument item'
