# SPDX-License-Identifier: GPL-2.0
# description: the examples in the documents and in --help name functions that this kernel has
# needs: debian-modules
# arch: x86_64

name='[a-z_][a-z0-9_]*'
command='(^[#$] |^|sudo |`|"  )kretstack (trace|count|record|tree|why|inflight|leaks)'

# The names between a command and its first option, and those of --free and probes=.
grep -ohP "($command|\G --free)\K( $name(?=[ \`]))+|\bprobes=\K$name(?![\w*:])" \
	"$ROOT"/{README.md,docs/*.md,tools/main.c,tools/cmd/*.c} | tr ' ' '\n' | sort -u >found
# The fixtures' functions begin with ks, and one example is of a slip in typing.
mapfile -t names < <(grep -vx -e '' -e 'ks.*' -e vfs_raed found)
assert_ge "${#names[@]}" 10 'the number of names'
kretstack list "${names[@]}" >listed
