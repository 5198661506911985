# SPDX-License-Identifier: GPL-2.0
# description: the tables of symbols in the kernel's memory give the same prototypes as /proc/kallsyms
# needs: debian-modules fast slow
# programs: strace
# timeout: 300

load
modprobe -a nfs bridge
strace -o reads -y -e trace=read kretstack list '*:*' >from-memory 2>/dev/null
unshare --mount bash -ec 'mount --bind /dev/null /proc/kcore; kretstack list "*:*"' >from-kallsyms 2>/dev/null

assert_grep '^nfs:nfs_getattr +# int nfs_getattr\(' from-memory
assert diff from-memory from-kallsyms
# All of it would take thousands.
assert_le "$(grep -c /proc/kallsyms reads || true)" 100
