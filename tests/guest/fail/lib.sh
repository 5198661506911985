# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash

# use_ksfault BUGS: print a command that loads the fixture with those bugs, writes to it, and unloads it.
use_ksfault() {
	echo "insmod $FIXTURES/ksfault.ko bugs=$1 && echo text >/dev/ksfault; status=\$?; rmmod ksfault; exit \$status"
}

# try STATUS BUGS [OPTION...]: test the fixture, into out and err.
try() {
	assert_status "$1" kretstack fail --module ksfault --may-crash "${@:3}" -- sh -c "$(use_ksfault "$2")" >out 2>err
}

# line_of MARK: print the number of the fixture's line that has that mark.
line_of() { grep -n "/\* line: $1 \*/" "$ROOT/tests/fixture/ksfault.c" | cut -d: -f1; }

# kinds: print the kinds of the findings in out, in order of name.
kinds() { jq -rs '[.[].findings | arrays[].kind] | sort | join(" ")' out; }

# allow_warnings: let the kernel survive what a test plants, and keep that off the console.
allow_warnings() {
	echo 0 >/proc/sys/kernel/panic_on_warn
	echo 0 >/proc/sys/kernel/panic_on_oops
	dmesg -n 1
	# arm64 announces an oops as an emergency.
	is_x86 || echo 0 >/proc/sys/kernel/printk
}
