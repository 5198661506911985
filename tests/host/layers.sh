# SPDX-License-Identifier: GPL-2.0
# description: each folder includes only the folders that docs/contributing.md lists below it

# upward TOP: print the includes that go up, and the folders that the page does not list.
upward() {
	local folders=() i folder

	mapfile -t folders < <(sed -n "/^| \`$1\/\` /,/^\$/ s/^| \`\([a-z]*\)\/\` .*/\1/p" \
		"$ROOT/docs/contributing.md" | tail -n +2)
	assert_ge "${#folders[@]}" 9 "the number of folders listed"
	for folder in "$ROOT/$1"/*/; do
		folder=${folder%/} folder=${folder##*/}
		[[ " ${folders[*]} include " == *" $folder "* ]] || echo "$1/$folder is not listed"
	done
	for ((i = 1; i < ${#folders[@]}; i++)); do
		for folder in "${folders[@]:0:i}"; do
			grep -rn "#include \"$folder/" "$ROOT/$1/${folders[i]}" || true
		done
	done
}

assert_eq "$(upward kmod)" '' "what breaks the module's order"
assert_eq "$(upward tools)" '' "what breaks the tool's order"
