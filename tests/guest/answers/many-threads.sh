# SPDX-License-Identifier: GPL-2.0
# description: with 3,000 threads asleep, why and tree lose nothing and find the right function
# needs: slow fast
# timeout: 1800

load
ip link set lo up
mkdir -p full/file
# A read from TCP keeps the most calls open.
for ways in futex,nanosleep,read,poll,select,epoll recv; do
	assert_status 1 kretstack why -- sleepers -w $ways 3000 rmdir full >out 2>err
	assert_grep ' 0 lost$' err
	assert_match "$(head -n 1 out)" '^rmdir\(2\) failed with ENOTEMPTY, which began in shmem_rmdir'
done

assert_status 1 kretstack tree --errno ENOTEMPTY -- \
	sleepers -w futex,nanosleep,read,poll,select,epoll,recv 3000 rmdir full >out 2>err
assert_grep ' 0 lost$' err
assert_grep '\| shmem_rmdir = -39 ENOTEMPTY' out
