# SPDX-License-Identifier: GPL-2.0
# description: --lines gives a module's call sites, inlined functions and same-named functions

load_both
kretstack trace ksfix_leaf ksfix_twin -l --module-file "$FIXTURES/ksfix.ko" -f json -- \
	"${DRIVE[@]}" chain 'paths frames=1' twin_a twin_b >calls 2>err
at() { line_of ksfix_stacks.c "$1"; }

assert_jq "map(.stack) as [\$chain, \$paths] |
	(\$chain[1:4] | all(.file | endswith(\"ksfix_stacks.c\")) and map(.line) ==
		[$(at 'keep_frame(ksfix_leaf(value))'), $(at '(ksfix_inner(value))'),
		 $(at '(ksfix_middle(value))')]) and
	(\$chain[0].line - $(at 'long ksfix_leaf(') | IN(range(4))) and
	(\$paths[1] | .function == \"ksfix_left\" and .line == $(at 'return descend(path') and
		(.inlined | map([.function, .line])) == [[\"descend\", $(at 'if (!levels)') + 1]]) and
	(map(select(.function == \"ksfix_twin\") | .stack[0].file // empty | sub(\".*/\"; \"\")) ==
		[\"ksfix_stacks.c\", \"ksfix_values.c\"])" calls

# A stock kernel's own debug information is not installed, which stops nothing.
if [[ $KERNEL != debug && $KERNEL != fp ]]; then
	assert_contains "$(<err)" "install linux-image-$(uname -r)-dbg"
	assert_eq "$(grep -c 'no source lines' err)" 1
fi

# This return address is the first byte after its function.
kretstack count ksfix_leaf -l --module-file "$FIXTURES/ksfix.ko" --system-wide -- \
	"${DRIVE[@]}" last >text
assert_grep "^ => ksfix_last\+.* at .*ksfix_stacks.c:$(at '	ksfix_noreturn(call);')$" text

kretstack trace ksfix_leaf -l --module-file "$FIXTURES/ksfix.ko" -f folded -- \
	"${DRIVE[@]}" 'paths frames=1' >stacks
assert_grep ';ksfix_left \[ksfix\] at [^;]+;descend \(inlined\) at [^;]+;ksfix_leaf [^;]+;ok 1$' stacks
