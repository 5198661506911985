# SPDX-License-Identifier: GPL-2.0
# description: each folder includes only the folders that docs/contributing.md lists below it

# breaches ROOT TOP: print the includes that go up or use "..", and the folders that are not listed.
# Subfolders are listed too, so no two rows can include each other.
breaches() (
	cd "$1/$2" || exit
	local -A rank
	local row folder file header rows=0

	# shellcheck disable=SC2016
	while read -r row; do
		for folder in ${row//[\`|]/}; do
			rank[${folder%/}]=$rows
			[[ -d $folder ]] || echo "$2/$folder does not exist"
		done
		rows=$((rows + 1))
	done < <(sed -n "/^| \`$2\/\` /,/^\$/p" ../docs/contributing.md | grep -o '^| [`a-z/ ]*/` |' |
		tail -n +2)
	for folder in $(find . -mindepth 2 -name '*.[ch]' ! -path './include/*' -printf '%h\n' | sort -u); do
		[[ -v rank[${folder#./}] ]] || echo "$2/${folder#./} is not listed"
	done
	while IFS=':"' read -r file _ header _; do
		file=${file#./} folder=${file%/*}
		[[ ! -e $folder/$header ]] || header=$folder/$header
		if [[ $header == *../* ]]; then
			echo "$2/$file has a relative include"
		elif ((${rank[${header%/*}]:-$rows} < ${rank[$folder]:-0})); then
			echo "$2/$file includes $header"
		fi
	done < <(grep -r --include='*.[ch]' '^#include "' .)
)

assert_eq "$(breaches "$ROOT" kmod)" '' "what breaks the module's order"
assert_eq "$(breaches "$ROOT" tools)" '' "what breaks the tool's order"

# The check itself, on a cycle between subfolders, one with a parent, and the other faults.
mkdir -p docs top/a/{b,c} top/d
# shellcheck disable=SC2016
printf '| `%s/` | |\n' top a/b a a/c >docs/contributing.md
echo '#include "a/c/c.h"' >top/a/b/b.h
echo '#include "a/b/b.h"' >top/a/c/c.h
echo '#include "b/b.h"' >top/a/a.h
echo '#include "../a/a.h"' >top/d/d.h
assert_eq "$(breaches . top | sort)" "\
top/a/a.h includes a/b/b.h
top/a/c/c.h includes a/b/b.h
top/d is not listed
top/d/d.h has a relative include"
