# SPDX-License-Identifier: GPL-2.0
# description: a module that is missing, for another kernel or of another version is diagnosed, and an older one refused
# programs: perl

tool 1 trace vfs_read
said 'the module is not installed; install kretstack-dkms'

mkdir -p modules/{"$(uname -r)",5.10.0-old/updates/dkms}
: >modules/5.10.0-old/updates/dkms/kretstack.ko
assert_status 1 unshare -m sh -c 'mount --bind modules /lib/modules && kretstack doctor' >out
assert_grep "^FAIL +module +the module is built for kernel 5.10.0-old, .* 'dkms autoinstall'" out

version=$(kretstack --version)
version=${version#* }
OLD=$version NEW=9${version:1} perl -0777 -pe 's/(?<!LIBBPF_)\Q$ENV{OLD}/$ENV{NEW}/g' "$TOOL" >other
chmod +x other
load
assert_status 1 ./other doctor >out
assert_grep "^FAIL +version +the loaded module is version $version and the tool is 9" out
assert_status 1 ./other list vfs_read >out 2>err
said "the loaded module is version $version and the tool is 9"
said "run 'rmmod kretstack'"
assert_eq "$(wc -l <err)" 1 "the lines of the refusal"
assert ./other read -d 1ms >out 2>err
said 'warning: the loaded module is version'
