# SPDX-License-Identifier: GPL-2.0
# description: every command has help with an example, and the manual and completion know them all
# programs: groff

assert_match "$(kretstack --version)" '^kretstack [0-9]+\.[0-9]+\.[0-9]+$'
groff -man -Tascii -P-cbou -rLL=200n -ww "$ROOT/tools/kretstack.8" >manual 2>warnings
assert_eq "$(<warnings)" ''
. "$ROOT/tools/kretstack.bash"
offers() {
	COMP_LINE=$1 COMP_POINT=${#1}
	_kretstack kretstack "${1##*[ =]}" 2>/dev/null
	echo " ${COMPREPLY[*]} "
}

mapfile -t commands < <(kretstack --help | sed -nE '/^Commands:/,/^$/s/^  ([a-z]+) .*/\1/p')
assert_ge "${#commands[@]}" 4
for command in "${commands[@]}"; do
	kretstack "$command" --help >usage
	assert_match "$(<usage)" $'\nExamples:\n.*'"kretstack $command"
	assert_grep "^ +kretstack $command\b" manual
	assert_contains "$(offers 'kretstack ')" " $command "
	offered=$(offers "kretstack $command -")
	while read -r option; do
		assert_grep "^ +(-., |--[a-z-]+ [A-Z]+, )?$option\b" manual
		assert_contains "$offered" " $option "
	done < <(sed -nE 's/^  (-.,|   ) (--[a-z-]+).*/\2/p' usage)
done
assert_eq "$(offers 'kretstack trace f -f j')" ' json '
assert_eq "$(offers 'kretstack trace f --color=n')" ' never '
