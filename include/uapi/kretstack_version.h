/* SPDX-License-Identifier: GPL-2.0 WITH Linux-syscall-note */
#ifndef _UAPI_KRETSTACK_VERSION_H
#define _UAPI_KRETSTACK_VERSION_H

#define KS_VERSION "0.8.0"

#endif /* _UAPI_KRETSTACK_VERSION_H */
