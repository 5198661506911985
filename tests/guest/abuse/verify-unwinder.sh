# SPDX-License-Identifier: GPL-2.0
# description: the fast walk agrees with the kernel's

load_fixture ksfix
printf '%s\n' vfs_{read,write} do_{filp_open,wp_page} udp_rcv tcp_{v4_rcv,sendmsg,ack} \
	ip_output try_to_wake_up hrtimer_interrupt update_process_times >wanted
traceable . | grep -xFf wanted >names
verify_unwinder names 3000
