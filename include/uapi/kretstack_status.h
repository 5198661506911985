/* SPDX-License-Identifier: GPL-2.0 WITH Linux-syscall-note */
/* The errnos for which the kernel's other status codes stand. Each function gives one, or 0. */
#ifndef _UAPI_KRETSTACK_STATUS_H
#define _UAPI_KRETSTACK_STATUS_H

#include <linux/errno.h>
#include <linux/types.h>

#define KS_DM_MAPIO_KILL	4

/* As blk_status_to_errno(), but a request that will be tried again has not failed. */
static inline __s32 ks_blk_status_errno(__u8 status)
{
	/* The numbers after these differ between kernels. */
	static const __u8 errnos[] = {
		0, EOPNOTSUPP, ETIMEDOUT, ENOSPC, ENOLINK, EREMOTEIO, EBADE, ENODATA, EILSEQ,
		0, EIO, 0, EAGAIN, 0,
	};

	return status < sizeof(errnos) ? errnos[status] : EIO;
}

/* As vm_fault_to_errno(). */
static inline __s32 ks_vm_fault_errno(__u32 fault)
{
	const __u32 oom = 0x1, poison = 0x10 | 0x20, sigbus_or_sigsegv = 0x2 | 0x40;

	return fault & oom ? ENOMEM : fault & poison ? EHWPOISON : fault & sigbus_or_sigsegv ? EFAULT : 0;
}

/* As nf_hook_slow(). The low byte is the verdict, and the high half may have an errno. */
static inline __s32 ks_verdict_errno(__u32 verdict)
{
	__s32 error = (__s32)(verdict >> 16 & 0xfff);

	if (!(__u8)verdict)			/* NF_DROP */
		return error ?: EPERM;
	return (__u8)verdict == 2 ? error : 0;	/* NF_STOLEN, by a hook that has dropped it itself */
}

#endif /* _UAPI_KRETSTACK_STATUS_H */
