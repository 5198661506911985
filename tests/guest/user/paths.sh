# SPDX-License-Identifier: GPL-2.0
# description: user stacks pass through libraries, threads, children, handlers and an exec

load
tool 0 trace "${OPENS[@]}" -f json -- app open method load="$WORKLOADS/libone.so" \
	load="$WORKLOADS/libtwo.so" thread fork signal array=40 array=100 recurse=2 \
	exec="$WORKLOADS/app-fixed" open
assert_paths 'main load_config' 'main app::Config::load(char const*) load_config' \
	'main load enter in_one' 'main load enter in_two' 'worker load_config' \
	'main in_child load_config' "$(paths | grep -Ex '(main in_handler|incomplete .*vdso.*) handler load_config')" \
	'main with_array load_config' 'truncated with_array load_config' \
	'main recurse descend descend descend load_config' 'main load_fixed'
! is_x86 || assert_contains "$(paths)" 'main in_handler handler load_config'

tool 0 trace "${OPENS[@]}" --user-copy 256K -f json -- app array=100 recurse=200
assert_match "$(paths)" $'^main with_array load_config\ntruncated( descend){100,} load_config$'
