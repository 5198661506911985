# SPDX-License-Identifier: GPL-2.0
# description: a struct that is returned by value is no number, and does not move the arguments

load
load_fixture ksodd
tool 0 record ksstruct_{word,pair,large} --args -o calls.ks -- \
	sh -c 'echo -5 >/sys/module/ksodd/parameters/run'
said 'the result of ksstruct_pair is unknown'
tool 0 report calls.ks
assert_calls 'ksstruct_word(value=-5) = {0xfffffffffffffffb}' 'ksstruct_pair(value=-5) = ?' \
	'ksstruct_large(value=-5, word={0xfffffffffffffffb}) = ?'

tool 0 trace ksstruct_large --where 'value == -5' -f json -- \
	sh -c 'echo 4 >/sys/module/ksodd/parameters/run; echo -5 >/sys/module/ksodd/parameters/run'
assert_jq 'map(select(.type == "return").value) == [null]' out
