# SPDX-License-Identifier: GPL-2.0
# description: errors= keeps the failures that it names, after the type is applied

# keeps SETTINGS RESULT...
keeps() {
	local value kept=("${@:2}")

	control clear "add ksfix_leaf $1"
	for value in 0 1 -2 -11 -517 0xdeadbeefffffffea; do
		fix leaf "value=$value"
	done
	assert_results "${kept[@]/#/ksfix_leaf = }"
	assert_stats ksfix_leaf calls=6 "recorded=${#kept[@]}" "filtered=$((6 - ${#kept[@]}))"
	control 'del ksfix_leaf'
}

start
keeps errors=all '-2 ENOENT' '-11 EAGAIN' '-517 EPROBE_DEFER'
keeps errors=enoent,-EPROBE_DEFER '-2 ENOENT' '-517 EPROBE_DEFER'
keeps errors=2,-11 '-2 ENOENT' '-11 EAGAIN'
keeps errors=EWOULDBLOCK '-11 EAGAIN'
keeps 'errors=EINVAL'
keeps 'errors=EINVAL ret=int' '-22 EINVAL'
keeps 'errors=null ret=ptr' NULL
keeps 'errors=all ret=ptr' NULL '-2 ENOENT' '-11 EAGAIN' '-517 EPROBE_DEFER'
keeps 'errors=all ret=u32'
control 'set errors=all'
keeps 'errors=off ret=bool' false true true true true true
