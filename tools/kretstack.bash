# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Completion for kretstack(8). Commands, options and functions come from the tool itself.

_kretstack_words() { mapfile -t COMPREPLY < <(compgen -W "$1" -- "$2"); }

# _kretstack_functions TOOL WORD TAIL: readline replaces only TAIL, which follows any colon.
_kretstack_functions() {
	[[ -n $2 ]] || return 0
	mapfile -t COMPREPLY < <("$1" list --names "$2*" 2>/dev/null)
	COMPREPLY=("${COMPREPLY[@]#"${2%"$3"}"}")
}

# _kretstack_value TOOL OPTION WORD TAIL COMMAND: fails if OPTION takes no value.
_kretstack_value() {
	case $2 in
	-x | --exclude | -i | --inside | --free) _kretstack_functions "$1" "$3" "$4" ;;
	-f | --format)
		_kretstack_words "$("$1" "$5" --help 2>/dev/null | sed -nE 's/.*--format NAME//p' |
			sed -E 's/,| or| totals as//g')" "$3"
		;;
	--color) _kretstack_words 'auto always never' "$3" ;;
	--view) _kretstack_words 'trace count tree why inflight' "$3" ;;
	--user) _kretstack_words "$(compgen -u)" "$3" ;;
	--state) _kretstack_words 'D S I T t P' "$3" ;;
	--weight) _kretstack_words 'calls time' "$3" ;;
	--attach) _kretstack_words 'auto kretprobe shared' "$3" ;;
	--unwinder) _kretstack_words 'auto kernel verify' "$3" ;;
	--ret) _kretstack_words 'auto void bool ptr int long s8 u8 s16 u16 s32 u32 s64 u64 plain64 blk_status vm_fault verdict dm_map' "$3" ;;
	-o | --output | --record | --journal | --from | --module-file | --vmlinux | --source | --debuginfo | --cgroup)
		compopt -o default
		;;
	-[dnp] | --errno | --min-time | --pid | --comm | --arg-types | --duration | --limit | \
		--arg | --where | --by | \
		--interval | --max-depth | --tree-size | --maxactive | --depth | --buffer | --stacks | --memory | --max-cpu | --module | \
		--user-copy | --user-buffer | --only | --trials | --faults | --timeout | --nth) ;;
	*) return 1 ;;
	esac
}

_kretstack() {
	local line=${COMP_LINE:0:COMP_POINT} word previous words

	COMPREPLY=()
	word=${line##*[[:space:]]}
	read -ra words <<<"${line%"$word"}"
	previous=${words[-1]}
	if [[ $word == --*=* ]]; then
		previous=${word%%=*}
		word=${word#*=}
	fi
	word=${word#[\"\']}

	if ((${#words[@]} == 1)); then
		_kretstack_words "--help --version $("$1" --help |
			sed -nE '/^Commands:/,/^$/s/^  ([a-z]+) .*/\1/p')" "$word"
	elif [[ $previous == -- ]]; then
		mapfile -t COMPREPLY < <(compgen -c -- "$word")
	elif [[ " ${words[*]} " == *' -- '* ]]; then
		compopt -o default
	elif _kretstack_value "$1" "$previous" "$word" "$2" "${words[1]}"; then
		return 0
	elif [[ $word == -* ]]; then
		_kretstack_words "$("$1" "${words[1]}" --help 2>/dev/null |
			sed -nE 's/^  (-.,|   ) (--[a-z-]+).*/\2/p')" "$word"
	elif [[ ${words[1]} == report ]]; then
		compopt -o default
	elif [[ ${words[1]} != read && ${words[1]} != doctor ]]; then
		_kretstack_functions "$1" "$word" "$2"
	fi
}

complete -F _kretstack kretstack
