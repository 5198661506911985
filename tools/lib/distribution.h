/* SPDX-License-Identifier: GPL-2.0 */
/* What distributions call their kernels and packages. Each result is to be freed. */
#ifndef KRETSTACK_LIB_DISTRIBUTION_H
#define KRETSTACK_LIB_DISTRIBUTION_H

/*
 * These go by the kernel's release, which a recording has too. For a kernel of no
 * known distribution they give a description in place of a name.
 */
char *debug_package(const char *release);
char *headers_package(const char *release);

/*
 * The version of Linux that a kernel was built from, such as 6.1.170 for Debian's 6.1.0-47.
 * @release and @build are uname's release and version; @signature is /proc/version_signature,
 * or NULL.
 */
char *upstream_version(const char *release, const char *build, const char *signature);

/* The certificate of the key that DKMS signs with, on the system at @root: "" for this one. */
char *dkms_certificate(const char *root, const char *release);

#endif
