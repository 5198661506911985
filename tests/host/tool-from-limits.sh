# SPDX-License-Identifier: GPL-2.0
# description: --from refuses a list that has no end, with the cause

. "$ROOT/tests/host/lib-excess.sh"

# endless REASON COMMAND...
endless() {
	"${@:2}" | assert_status 2 capped list --from - --help 2>err
	assert_grep "$1" err
}

endless 'is larger than 32 MB' yes vfs_read
endless 'is larger than 32 MB' yes '# a comment'
endless 'has NUL bytes' cat /dev/zero
yes a | head -c 30M >short-names
endless 'more than 1000000 patterns' cat short-names
tr '\n' ' ' <short-names >one-line
endless 'a line of more than 2 MB' cat one-line
