// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <glob.h>
#include <linux/capability.h>
#include <linux/magic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/utsname.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "diagnose.h"
#include "lib/distribution.h"
#include "lib/module_file.h"
#include "lib/system.h"

#include <uapi/kretstack_version.h>

#define MODULES_DIR	"/lib/modules/"
#define LOCKDOWN	"/sys/kernel/security/lockdown"
#define KPROBES_SWITCH	"/sys/kernel/debug/kprobes/enabled"

/* The kernel gives the initial user namespace this inode. */
#define INITIAL_USER_NAMESPACE 0xeffffffdU

static bool line_has(const char *path, const char *text)
{
	char *line = read_line(path);
	bool found = line && strstr(line, text);

	free(line);
	return found;
}

static bool has_sys_admin(void)
{
	struct __user_cap_header_struct header = { .version = _LINUX_CAPABILITY_VERSION_3 };
	struct __user_cap_data_struct data[_LINUX_CAPABILITY_U32S_3] = {};

	return syscall(SYS_capget, &header, data) ||
	       (data[CAP_TO_INDEX(CAP_SYS_ADMIN)].effective & CAP_TO_MASK(CAP_SYS_ADMIN));
}

char *diagnose_privileges(void)
{
	struct stat status;

	if (geteuid())
		return xstrdup("only root can trace the kernel; run it with sudo");
	if (!stat("/proc/self/ns/user", &status) && status.st_ino != INITIAL_USER_NAMESPACE)
		return xstrdup("this is only the root of a user namespace; run it with sudo on the host");
	if (!has_sys_admin())
		return xstrdup("root lacks CAP_SYS_ADMIN here; start the container with --cap-add SYS_ADMIN");
	return NULL;
}

bool is_locked_down(void)
{
	return line_has(LOCKDOWN, "[integrity]") || line_has(LOCKDOWN, "[confidentiality]");
}

char *diagnose_lockdown(void)
{
	if (!line_has(LOCKDOWN, "[confidentiality]"))
		return NULL;
	return xstrdup("kernel lockdown is at confidentiality, which forbids kprobes; reboot with lockdown=integrity");
}

char *diagnose_ftrace(void)
{
	if (!line_has("/proc/sys/kernel/ftrace_enabled", "0"))
		return NULL;
	return xstrdup("ftrace is switched off, so no probe would fire; run 'sysctl kernel.ftrace_enabled=1'");
}

char *diagnose_kprobes(void)
{
	if (!line_has(KPROBES_SWITCH, "0"))
		return NULL;
	return xstrdup("kprobes are switched off, so no probe would fire; run 'echo 1 > "
		       KPROBES_SWITCH "'");
}

char *diagnose_debugfs(void)
{
	struct statfs status;

	if (statfs("/sys/kernel/debug", &status) ? errno == EACCES : status.f_type == DEBUGFS_MAGIC)
		return NULL;
	return xstrdup("debugfs is not mounted; run 'mount -t debugfs none /sys/kernel/debug'");
}

/* The release of some kernel that the module is installed for, or NULL. */
static char *any_installed_release(void)
{
	char *release = NULL;
	glob_t found;

	if (!glob(MODULES_DIR "*/{updates/dkms,updates,extra}/kretstack.ko*", GLOB_BRACE, NULL,
		  &found)) {
		const char *start = found.gl_pathv[found.gl_pathc - 1] + strlen(MODULES_DIR);

		release = xstrndup(start, strcspn(start, "/"));
	}
	globfree(&found);
	return release;
}

static char *explain_load_failure(int error)
{
	char *release = module_installed_release("kretstack"), *problem, *headers, *certificate;
	const char *message = strerror(error);
	struct utsname names;

	if (!release)
		release = any_installed_release();
	uname(&names);
	headers = headers_package(names.release);
	certificate = dkms_certificate("", names.release);
	if (release && strcmp(release, names.release) != 0)
		problem = xasprintf("the module is built for kernel %s, and this is %s; install %s and run 'dkms autoinstall'",
				    release, names.release, headers);
	else if (line_has("/proc/sys/kernel/modules_disabled", "1"))
		problem = xstrdup("kernel.modules_disabled is set; name kretstack in a file in /etc/modules-load.d and reboot");
	else if (!release && error == ENODATA)
		problem = xstrdup("the module is not installed; install kretstack-dkms, or run 'make install' in its source");
	else if (error == ENODATA)
		problem = xstrdup("the module is installed, but modprobe does not know it; run 'depmod'");
	else if (error == EKEYREJECTED || error == ENOKEY ||
		 is_locked_down())
		problem = xasprintf("the kernel loads only signed modules (%s); run 'mokutil --import %s' and reboot",
				    message, certificate);
	else
		problem = xasprintf("cannot load the module (%s); 'dmesg | tail' has the reason",
				    message);
	free(certificate);
	free(headers);
	free(release);
	return problem;
}

char *diagnose_module(void)
{
	int ret;

	if (line_has("/sys/module/kretstack/initstate", "live"))
		return NULL;
	ret = module_load("kretstack");
	/* Another process may have loaded it meanwhile. */
	if (!ret || module_in_sysfs("kretstack"))
		return NULL;
	return explain_load_failure(-ret);
}

char *diagnose_version(const char *module_version)
{
	if (!strcmp(module_version, KS_VERSION))
		return NULL;
	return xasprintf("the loaded module is version %s and the tool is " KS_VERSION
			 "; install the same of both, then run 'rmmod kretstack'", module_version);
}

static char *explain_missing_device(void)
{
	char *numbers = read_line("/sys/class/misc/kretstack/dev"), *problem;
	char *colon = numbers ? strchr(numbers, ':') : NULL;

	if (colon) {
		*colon = ' ';
		problem = xasprintf(KS_DEVICE " is missing; run 'mknod -m 600 " KS_DEVICE
				    " c %s', or give the container --device " KS_DEVICE, numbers);
	} else {
		problem = xstrdup("the module has made no " KS_DEVICE
				  "; run 'modprobe --first-time kretstack' to see why");
	}
	free(numbers);
	return problem;
}

char *diagnose_open(const char *path, int error)
{
	bool device = !strcmp(path, KS_DEVICE);

	if (device && error == ENOENT)
		return explain_missing_device();
	if (device && error == EPERM)
		return xstrdup("access to " KS_DEVICE " is denied; give the container --device "
			       KS_DEVICE);
	if (!device && error == EBUSY)
		return xstrdup("the default channel has a reader already; end it, or use 'kretstack trace'");
	return xasprintf("cannot open %s: %s; 'dmesg | tail' may have the reason", path,
			 strerror(error));
}

static char *diagnose_host(bool needs_debugfs)
{
	static char *(*const checks[])(void) = {
		diagnose_privileges, diagnose_lockdown, diagnose_ftrace, diagnose_kprobes,
	};
	char *problem = NULL;

	for (size_t i = 0; !problem && i < ARRAY_SIZE(checks); i++)
		problem = checks[i]();
	if (!problem && needs_debugfs)
		problem = diagnose_debugfs();
	return problem ? problem : diagnose_module();
}

int connect_module(struct channel *channel, const char *path, int flags)
{
	char *problem = diagnose_host(strcmp(path, KS_DEVICE) != 0);
	int ret;

	*channel = (struct channel){ .fd = -1 };
	if (problem)
		goto err;
	ret = channel_open(channel, path, flags);
	if (ret > 0)
		return -1;
	if (ret < 0) {
		problem = diagnose_open(path, -ret);
		goto err;
	}
	problem = diagnose_version(channel->hello.module_version);
	/* Any version's records can be read, but an older module lacks some of our commands. */
	if (!strcmp(path, KS_DEVICE) && strverscmp(channel->hello.module_version, KS_VERSION) < 0) {
		channel_close(channel);
		goto err;
	}
	if (problem)
		warning("%s", problem);
	free(problem);
	return 0;

err:
	fail("%s", problem);
	free(problem);
	return -1;
}

char *diagnose_sharing(struct channel *channel)
{
	char *obstacle = NULL;
	struct event event;

	if (channel_send(channel, "check vmlinux:vfs_read attach=shared"))
		return NULL;
	while (channel_answer(channel, &event) > 0)
		if (event.type == EVENT_REFUSAL && event.refusal.error == ENODEV && !obstacle)
			obstacle = xstrdup(event.refusal.reason);
	return obstacle;
}

int choose_attachment(struct channel *channel, const char *wanted, char **obstacle)
{
	bool shared = !wanted || strcmp(wanted, "kretprobe") != 0;

	*obstacle = shared ? diagnose_sharing(channel) : NULL;
	if (*obstacle && wanted && !strcmp(wanted, "shared"))
		return fail("%s; leave out --attach shared", *obstacle);
	shared = shared && !*obstacle;
	if (channel_send(channel, "set attach=%s", shared ? "shared" : "kretprobe"))
		return -1;
	return shared;
}
