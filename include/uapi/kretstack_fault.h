/* SPDX-License-Identifier: GPL-2.0 WITH Linux-syscall-note */
/* How the command "fault" names a call's path, in a way that holds wherever a module is loaded. */
#ifndef _UAPI_KRETSTACK_FAULT_H
#define _UAPI_KRETSTACK_FAULT_H

#include <linux/types.h>

#define KS_MAX_FAULTS	4

/* Start with 0, and add the frames from frame 0 outwards. Text only ever moves by whole pages. */
static inline __u32 ks_fault_path_add(__u32 path, __u64 address)
{
	path = (path ^ (__u32)(address & 0xfff)) * 0x9e3779b1U;
	return path ^ path >> 15;
}

#endif /* _UAPI_KRETSTACK_FAULT_H */
