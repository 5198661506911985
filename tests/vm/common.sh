# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034
# What the host-side scripts share: paths, messages, locks and Debian's archive.

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd -P)
BUILD=$ROOT/build
CACHE=$(realpath -m "${KRETSTACK_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/kretstack}")
export PATH=$PATH:/usr/sbin:/sbin

say() { echo "$*" >&2; }
die() { say "${0##*/}: $*"; exit 1; }

# Some virtual machines offer a /dev/kvm that cannot run a stock kernel.
have_kvm() { [[ -w /dev/kvm ]] && grep -qwE 'vmx|svm' /proc/cpuinfo; }

# is_arm64 KERNEL
is_arm64() { [[ $1 == arm64* ]]; }

# group NAME: print the packages of that group in packages.txt.
group() { sed -n "s/^$1:[[:space:]]*//p" "$ROOT/tests/vm/packages.txt" | tr -s ' ' '\n'; }

# locked FILE COMMAND...: run COMMAND, in a subshell, while nobody else holds FILE.
locked() {
	mkdir -p "$(dirname "$1")"
	(
		flock 9
		"${@:2}"
	) 9>"$1"
}

fill_once() {
	[[ -e $1/.complete ]] && return
	rm -rf "$1"
	mkdir -p "$1"
	"${@:2}" "$1"
	touch "$1/.complete"
}

# cached DIR COMMAND...: fill DIR by `COMMAND... DIR`, unless that was done to the end before.
cached() {
	[[ -e $1/.complete ]] || locked "$1.lock" fill_once "$@"
}

# logged FILE COMMAND...: keep COMMAND's output in FILE, and show its end if COMMAND fails.
logged() {
	"${@:2}" >"$1" 2>&1 && return
	tail -n 40 "$1" >&2
	die "$2 failed; its output is in $1"
}

# stamp_of DIR NAME: a name that kbuild's "clean" deletes, as that deletes our modules too.
stamp_of() {
	echo "$1/.$2.cmd"
}

# refresh DIR NAME SOURCES COMMAND...: run COMMAND if anything under SOURCES, which are paths in
# the checkout, changed since it last ran. Its log and its stamp go in DIR.
refresh() {
	local stamp log=$1/$2.log sources

	stamp=$(stamp_of "$1" "$2")
	read -ra sources <<<"$3"
	[[ -e $stamp && -z $(find "${sources[@]/#/$ROOT/}" -newer "$stamp" -print -quit) ]] && return
	say "Building the $2 in ${1#"$ROOT/"}"
	touch "$stamp.new"
	logged "$log" "${@:4}"
	grep -E -A4 'warning:|WARNING:' "$log" >&2 || true
	mv "$stamp.new" "$stamp"
}

# archive ARCH PROGRAM ARG...: run apt-get or apt-cache with package lists of our own. That needs
# no root, works for a foreign architecture and leaves the host's packages alone. In place of
# ARCH, a name that need_suites was given has those suites, for the architecture that it ends in.
archive() {
	local state=$CACHE/apt/$1 arch=amd64 sources=()

	[[ $1 != *arm64 ]] || arch=arm64
	if [[ -e $state.list ]]; then
		sources=(-o "Dir::Etc::SourceList=$state.list" -o Dir::Etc::SourceParts=/dev/null)
	fi
	"$2" -o "Dir::State=$state" -o "Dir::State::status=$state/status" -o "Dir::Cache=$state" \
		-o "APT::Architecture=$arch" -o "APT::Architectures::=$arch" -o Debug::NoLocking=1 \
		-o "APT::Sandbox::User=$(id -un)" -o Acquire::Retries=3 "${sources[@]}" "${@:3}"
}

update_lists() {
	local state=$CACHE/apt/$1

	[[ -n $(find "$state/updated" -mmin -360 2>/dev/null) ]] && return
	mkdir -p "$state/lists/partial" "$state/archives/partial"
	touch "$state/status"
	# One unreachable third-party source must not stop us; a missing package is reported later.
	archive "$1" apt-get update >"$state/update.log" 2>&1 || true
	archive "$1" apt-cache show busybox-static >/dev/null 2>&1 ||
		die "cannot read Debian's $1 package lists; see $state/update.log"
	touch "$state/updated"
}

need_archive() {
	command -v apt-get >/dev/null ||
		die "the test kernels come from Debian 12 through apt-get, which is missing;" \
			"copy $CACHE from a Debian machine, or use a Debian container"
	locked "$CACHE/apt/$1.lock" update_lists "$1"
}

# need_suites NAME SUITE...: from the mirror from which this machine gets Debian.
need_suites() {
	local mirror suite keyring=/usr/share/keyrings/debian-archive-keyring.gpg

	need_archive amd64
	# shellcheck disable=SC2016
	mirror=$(archive amd64 apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p)
	[[ -n $mirror ]] || die "this machine's apt sources name no Debian mirror"
	for suite in "${@:2}"; do
		echo "deb [signed-by=$keyring] $mirror $suite main"
	done >"$CACHE/apt/$1.list"
	need_archive "$1"
}

# unpack ARCH DIR PACKAGE...: unpack packages under DIR without installing them.
unpack() {
	local arch=$1 dir=$2 deb

	mkdir -p "$dir/.debs"
	(cd "$dir/.debs" && logged log archive "$arch" apt-get download "${@:3}")
	for deb in "$dir"/.debs/*.deb; do
		dpkg-deb --fsys-tarfile "$deb" | tar -x --keep-directory-symlink -C "$dir"
	done
	rm -r "$dir/.debs"
}
