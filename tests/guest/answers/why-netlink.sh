# SPDX-License-Identifier: GPL-2.0
# description: why leads from a sendmsg that succeeds to the driver that refused the request
# needs: debian-modules

load
modprobe dummy numdummies=0
request=(ip link add name d0 address 01:00:00:00:00:01 type dummy)
inside='rtnetlink_rcv_msg,*rtnl_newlink*,dummy:*'

assert_not kretstack why "${SYS}_sendmsg" -i "$inside" -- "${request[@]}" >out 2>err
assert_grep '^sendmsg\(2\) succeeded, but in it rtnetlink_rcv_msg failed with EADDRNOTAVAIL, which began in dummy_validate' out

assert_not kretstack why rtnetlink_rcv_msg -i "$inside" --errno EADDRNOTAVAIL -f json -- "${request[@]}" >out
assert_match "$(paths out)" \
	'^1 dummy_validate=EADDRNOTAVAIL .*rtnl_newlink=EADDRNOTAVAIL rtnetlink_rcv_msg=EADDRNOTAVAIL$'
