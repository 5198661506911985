# SPDX-License-Identifier: GPL-2.0
# description: a pair that cannot watch what it was asked to is unsure, and says why

parameters=/sys/module/ksleak/parameters

# unsure NOTE GIVEN ARG...: takes two of the fixture's slots, and gives GIVEN back.
unsure() {
	assert_status 4 kretstack leaks "${@:3}" --fail-on-leak -- \
		sh -c "echo 2 >$parameters/take; echo $2 >$parameters/give" >out
	assert_grep "^note: $1" out
	echo 2 >$parameters/give
}

load
load_fixture ksleak
unsure 'ksleak_take returns no pointer' 2 ksleak_get ksleak_take --free ksleak_put,arg=2
unsure 'argument 3 of ksleak_put does not exist' 2 ksleak_get --free ksleak_put,arg=3
unsure 'no call gave a pointer' 2 ksleak_get --free ksleak_put,arg=2 --comm nobody
unsure 'tracing ended before any allocation was as old as --min-time' 0 \
	ksleak_get --free ksleak_put,arg=2 --min-time 1000s

# Every one of the 64 slots is taken, so each call fails.
echo 64 >$parameters/take
unsure 'no call gave a pointer' 0 ksleak_get --free ksleak_put,arg=2

assert_status 4 kretstack leaks mutex_lock_killable --free mutex_unlock --fail-on-leak -- ls / >out
assert_grep '^note: mutex_lock_killable returns no pointer' out
