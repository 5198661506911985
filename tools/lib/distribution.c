// SPDX-License-Identifier: GPL-2.0
#include <fnmatch.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "distribution.h"
#include "util.h"

enum family { UNKNOWN, DEBIAN, UBUNTU, RED_HAT, ORACLE_UEK, SUSE, ARCH };

/* The first row that matches counts. */
static const struct {
	const char *glob;
	enum family family;
} releases[] = {
	{ "*.el[0-9]*uek*", ORACLE_UEK },		/* 5.15.0-205.149.5.1.el9uek.x86_64 */
	{ "*.@(el|fc|amzn)[0-9]*", RED_HAT },		/* 6.11.4-301.fc41.x86_64+debug */
	{ "*-default", SUSE },				/* 6.4.0-150600.23.7-default */
	{ "*-arch[0-9]*", ARCH },			/* 6.11.5-arch1-1 */
	{ "*-@(amd64|arm64)?(-16k)", DEBIAN },		/* 6.1.0-47-cloud-amd64 */
	{ "*.0-+([0-9])-[a-z]*", UBUNTU },		/* 6.8.0-1008-aws */
};

static enum family family_of(const char *release)
{
	for (size_t i = 0; i < ARRAY_SIZE(releases); i++)
		if (!fnmatch(releases[i].glob, release, FNM_EXTMATCH))
			return releases[i].family;
	return UNKNOWN;
}

/* A variant follows the release after a plus sign, but is part of its packages' names. */
static char *rpm_package(const char *release, const char *kind)
{
	int length = (int)strcspn(release, "+");

	if (release[length])
		return xasprintf("kernel-%s-%s-%.*s", release + length + 1, kind, length, release);
	return xasprintf("kernel-%s-%s", kind, release);
}

char *debug_package(const char *release)
{
	switch (family_of(release)) {
	case DEBIAN:
		return xasprintf("linux-image-%s-dbg", release);
	case UBUNTU:
		return xasprintf("linux-image-%s-dbgsym", release);
	case RED_HAT:
		return rpm_package(release, "debuginfo");
	case ORACLE_UEK:
		return xasprintf("kernel-uek-debuginfo-%s", release);
	case SUSE:
		return xstrdup("kernel-default-debuginfo");
	default:
		return xstrdup("the kernel's debug information");
	}
}

char *headers_package(const char *release)
{
	switch (family_of(release)) {
	case DEBIAN:
	case UBUNTU:
		return xasprintf("linux-headers-%s", release);
	case RED_HAT:
		return rpm_package(release, "devel");
	case ORACLE_UEK:
		return xasprintf("kernel-uek-devel-%s", release);
	case SUSE:
		return xstrdup("kernel-default-devel");
	case ARCH:
		return xstrdup("linux-headers");
	default:
		return xstrdup("the kernel's headers");
	}
}

char *upstream_version(const char *release, const char *build, const char *signature)
{
	const char *debian = strstr(build, " Debian "), *at = release;
	unsigned long numbers[3] = {};
	char *end;

	/* "Ubuntu 6.8.0-31.31-generic 6.8.1", and "#1 SMP Debian 6.1.170-1 (2026-04-30)" */
	if (signature && strrchr(signature, ' '))
		at = strrchr(signature, ' ') + 1;
	else if (debian)
		at = debian + strlen(" Debian ");

	for (size_t i = 0; i < ARRAY_SIZE(numbers); i++, at = end + 1) {
		numbers[i] = strtoul(at, &end, 10);
		if (*end != '.')
			break;
	}
	return xasprintf("%lu.%lu.%lu", numbers[0], numbers[1], numbers[2]);
}

/* The value of the last KEY=VALUE in the files of shell that @pattern matches; or NULL. */
static char *last_assignment(const char *root, const char *pattern, const char *key)
{
	char *paths = xasprintf("%s%s", root, pattern), *line = NULL, *value = NULL;
	size_t size = 0, length = strlen(key);
	glob_t found = {};

	glob(paths, GLOB_BRACE, NULL, &found);
	for (size_t i = 0; i < found.gl_pathc; i++) {
		FILE *file = fopen(found.gl_pathv[i], "re");

		while (file && getline(&line, &size, file) > 0) {
			const char *at = line + strspn(line, " \t");
			bool quoted;

			if (strncmp(at, key, length) != 0 || at[length] != '=')
				continue;
			at += length + 1;
			quoted = *at == '"' || *at == '\'';
			free(value);
			value = xstrndup(at + quoted, strcspn(at + quoted, quoted ? "\"'\n" : " \t\n"));
		}
		if (file)
			fclose(file);
	}
	globfree(&found);
	free(line);
	free(paths);
	return value;
}

static bool os_release_has(const char *root, const char *key, const char *name)
{
	char *value = last_assignment(root, "/{usr/lib,etc}/os-release", key);
	bool found = value && strstr(value, name);

	free(value);
	return found;
}

/* DKMS lets a path in its settings have the kernel's release. Takes @path over. */
static char *expand_release(char *path, const char *release)
{
	static const char *const spellings[] = { "${kernelver}", "$kernelver" };

	for (size_t i = 0; i < ARRAY_SIZE(spellings); i++) {
		const char *at = strstr(path, spellings[i]);
		char *expanded;

		if (!at)
			continue;
		expanded = xasprintf("%.*s%s%s", (int)(at - path), path, release,
				     at + strlen(spellings[i]));
		free(path);
		path = expanded;
	}
	return path;
}

char *dkms_certificate(const char *root, const char *release)
{
	char *path = last_assignment(root, "/etc/dkms/framework.conf{,.d/*.conf}", "mok_certificate");

	if (path && *path)
		return expand_release(path, release);
	free(path);
	if (os_release_has(root, "ID", "ubuntu") || os_release_has(root, "ID_LIKE", "ubuntu"))
		return xstrdup("/var/lib/shim-signed/mok/MOK.der");
	return xstrdup("/var/lib/dkms/mok.pub");
}
