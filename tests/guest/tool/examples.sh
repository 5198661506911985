# SPDX-License-Identifier: GPL-2.0
# description: the examples in the documents and in --help name functions that this kernel has
# needs: debian-modules

name='[a-z_][a-z0-9_]*'

# matches REGEX: the words that it matches in the examples, a line for each.
matches() {
	grep -ohP "$1" "$ROOT"/{README.md,docs/*.md,tools/main.c,tools/cmd/*.c} | tr ' ' '\n'
}

# operands COMMANDS: the names between one of them and its first option, and that of --free.
operands() {
	matches "((^[#$] |^|sudo |\`|\"  )kretstack ($1)|\G --free)\K( $name(?=[ \`]))+"
}

operands 'trace|count|inflight|leaks|record(?!.* --tree)' >found
matches "\bprobes=\K$name(?![\w*:])" >>found
# These also take a system call by its plain name.
grep -o "${SYS}_.*" /proc/kallsyms >wrappers
for operand in $(operands 'why|tree|record(?=.* --tree)'); do
	grep -xm 1 "${SYS}_$operand" wrappers || echo "$operand"
done >>found

# The fixtures' functions begin with ks, and one example is of a slip in typing.
mapfile -t names < <(sed "s/^__x64_sys_mkdir\$/&at/; s/^__x64_sys_/${SYS}_/" found | sort -u |
	grep -vx -e '' -e 'ks.*' -e vfs_raed)
assert_ge "${#names[@]}" 10 'the number of names'
load
kretstack list "${names[@]}" >listed
