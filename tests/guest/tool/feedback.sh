# SPDX-License-Identifier: GPL-2.0
# description: the readers of the output, down a pipeline or behind a terminal, are left out
# programs: script

load

# traced_by COMMAND: one write of ours shows, and none by the programs that pass the output on.
traced_by() {
	: >out
	: >err
	SHELL=/bin/sh "$@" >out &
	wait_until grep -q 'kretstack: tracing' err
	echo something >file
	wait_until grep -q "^bash-$$ .* vfs_write = 10 " out
	kill -INT "$(<pid)"
	wait $!
	assert_no_grep '^(cat|tee|script)-' out
	assert_grep 'left out [0-9]+ recorded calls? by the readers of this output' err
}

# shellcheck disable=SC2016
echo 'echo $$ >pid; exec kretstack trace vfs_read vfs_write --depth 0 2>err' >trace.sh
traced_by sh -c 'sh trace.sh | cat'
traced_by sh -c 'sh trace.sh | tee /dev/null | { until test -s pid; do :; done; cat; true; }'
traced_by script -qfec 'sh trace.sh | cat' /dev/null

# A script that reads the output still sees its own writes.
mkfifo records
: >err
sh trace.sh >records &
exec 3<records
wait_until grep -q 'kretstack: tracing' err
for text in 123456 1234567; do
	echo $text >file
	until [[ ${line-} == "bash-$$ "*"vfs_write = $((${#text} + 1)) "* ]]; do
		read -r line <&3
		[[ $line != "bash-$$ "*vfs_read* ]] || fail "a read of ours was shown: $line"
	done
done
