# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Reading and running the failures in cases/. docs/testing.md describes their format.

CASE_DIR=$ROOT/tests/guest/why/cases
CASE_KEYS='kind|skip|setup|command|undo|fails|origin|also|reason|message|shows'
CASE_KEYS+='|line|merged|within|untested|compares|with|says|never|must|options|cause|first'

# LABEL[NAME.KEY] is a value for the running kernel, the last if there are several. CASES has the
# names that were chosen.
declare -A LABEL
CASES=()

# Goes before a command that should have no privileges.
NOBODY='setpriv --reuid=65534 --regid=65534 --clear-groups'

# For a set-up: makes the network namespace "far", with 192.0.2.2 on vb. This one gets 192.0.2.1 on va.
far_host() {
	modprobe veth
	mkdir -p /run/netns
	mount -t tmpfs none /run/netns
	ip netns add far
	ip link set lo up
	ip link add va up type veth peer name vb netns far
	ip address add 192.0.2.1/24 dev va
	ip -n far address add 192.0.2.2/24 dev vb
	ip -n far link set vb up
}

# far_rule HOOK WORD...: gives it a rule of nftables.
far_rule() {
	ip netns exec far nft "add table inet t; add chain inet t $1 { type filter hook $1 priority 0; }"
	ip netns exec far nft add rule inet t "$@"
}

export -f far_host far_rule

read_case_file() {
	local text name='' key version release field="^($CASE_KEYS)( [0-9.]+| arm64)?: *(.*)"

	read -r release </proc/sys/kernel/osrelease
	while IFS= read -r text; do
		if [[ $text == 'case: '* ]]; then
			name=${text#case: }
			[[ ! -v LABEL[$name.kind] ]] || fail "$1: there are two cases '$name'"
			CASES+=("$name")
		elif [[ $name && $text =~ $field ]]; then
			key=$name.${BASH_REMATCH[1]} version=${BASH_REMATCH[2]# }
			if [[ $key == *.setup && ! $version && -v LABEL[$key] ]]; then
				LABEL[$key]+=$'\n'${BASH_REMATCH[3]}
			elif [[ ! $version || $release == @("$version".*|*-"$version") ]]; then
				LABEL[$key]=${BASH_REMATCH[3]//__x64_sys/$SYS}
			fi
		elif [[ $text && $text != '#'* ]]; then
			fail "$1: cannot understand '$text'"
		fi
	done <"$1"
}

# read_cases [GLOB...]: choose the cases whose name or kind matches, or all.
read_cases() {
	local file name glob chosen=()

	for file in "$CASE_DIR"/*.txt; do
		read_case_file "$file"
	done
	for name in "${CASES[@]}"; do
		[[ ! ${LABEL[$name.skip]-} ]] || continue
		for glob in "${@:-*}"; do
			# shellcheck disable=SC2053
			[[ $name == $glob || ${LABEL[$name.kind]} == $glob ]] || continue
			chosen+=("$name")
			break
		done
	done
	((${#chosen[@]})) || fail "no case matches '$*'"
	CASES=("${chosen[@]}")
}

# run_case NAME WORD...: set the case up, run its command after the WORDs, and undo the set-up.
# It has an empty tmpfs for its directory, and mount, network and IPC namespaces of its own.
# The output goes to $TMP/NAME.out and the status to $TMP/NAME.status. If the set-up fails, so
# does this function, and $TMP/NAME.setup says why.
run_case() {
	local name=$1 base=$TMP/$1

	[[ -d $TMP/case ]] || mkdir "$TMP/case"
	NOBODY=$NOBODY LC_ALL=C unshare --mount --net --ipc bash -ec "
		mount -t tmpfs case ${TMP@Q}/case
		cd ${TMP@Q}/case
		undo() { :; ${LABEL[$name.undo]-}
		}
		trap undo EXIT
		${LABEL[$name.setup]-}
		status=0
		$(printf '%q ' "${@:2}") ${LABEL[$name.command]} &>${base@Q}.out || status=\$?
		echo \$status >${base@Q}.status" &>"$base.setup" </dev/null
}
