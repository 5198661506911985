# SPDX-License-Identifier: GPL-2.0
# description: --lines fetches debug information from a debuginfod server
# needs: slow
# kernels: 6.12
# programs: debuginfod

load_both
kretstack record ksfix_leaf -o calls.ks -- "${DRIVE[@]}" chain
mkdir served
cp "$FIXTURES/ksfix.ko" served/
ip link set lo up
debuginfod -F -d db -p 8002 served 2>server.log &

export DEBUGINFOD_URLS=http://127.0.0.1:8002 DEBUGINFOD_CACHE_PATH=$TMP/cache no_proxy=127.0.0.1
# The client remembers a miss, which it gets until the server has read the directory.
fetched() {
	rm -rf cache
	kretstack report calls.ks -l >text 2>err
	grep -q "ksfix_middle.* at .*:$(line_of ksfix_stacks.c '(ksfix_inner(value))')$" text
}
wait_until fetched
assert_no_grep 'no source lines for module' err
