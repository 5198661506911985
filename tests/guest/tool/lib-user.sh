# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# An ordinary user who may use sudo. A test that adds one needs its own boot.

AS_USER=(setpriv --reuid 4321 --regid 4321 --init-groups)
as_user() { "${AS_USER[@]}" "$@"; }

# Also makes ./kretstack, which they can run, their home/, and secret, which they cannot read.
add_user() {
	local part

	echo "tester:x:4321:4321::$TMP/home:/bin/sh" >>/etc/passwd
	echo 'tester:*:20000:0:99999:7:::' >>/etc/shadow
	printf '%s\n' tester:x:4321: testers:x:4322:tester >>/etc/group
	printf '%s\n' "Defaults env_reset, use_pty, !fqdn, logfile=$TMP/sudo.log, loglinelen=0" \
		'tester ALL=(ALL) NOPASSWD: ALL' >/etc/sudoers
	# A root that was only unpacked has not had PAM set up.
	for part in auth account password session session-noninteractive; do
		[[ -e /etc/pam.d/common-$part ]] || echo "${part%-*} required pam_unix.so" >"/etc/pam.d/common-$part"
	done
	chmod 755 "$TMP"
	cp "$TOOL" kretstack
	install -d -o 4321 home
	install -m 600 <(echo hidden) secret
}
