// SPDX-License-Identifier: GPL-2.0
/*
 * A directory is a struct ctl_dir, with a red-black tree of struct ctl_node. Each of those
 * points to a struct ctl_table_header, and has the same index among that one's nodes as its
 * struct ctl_table has among its entries. The header of a subdirectory is the start of its ctl_dir.
 */
#include <bpf/btf.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "expr/members.h"
#include "lib/kcore.h"
#include "lib/system.h"
#include "lib/util.h"
#include "sysctls.h"

/* The tables can change while they are read, and must not lead round in circles. */
#define MAX_NODES	100000
#define MAX_DEPTH	128
#define NAME_SIZE	64
/* Of a few numbers, such as those of kernel.sem, in bytes. */
#define VECTOR_MOST	32

static const struct {
	const char *type;
	const char *initial;		/* the variable */
	const char *sets[2];		/* its members of type struct ctl_table_set */
	const char *link;		/* to the tool's own */
} scopes[] = {
	[SYSCTL_GLOBAL] = { "ctl_table_root", "sysctl_table_root", { "default_set" }, NULL },
	[SYSCTL_NET] = { "net", "init_net", { "sysctls" }, "/proc/self/ns/net" },
	[SYSCTL_IPC] = { "ipc_namespace", "init_ipc_ns", { "ipc_set", "mq_set" }, "/proc/self/ns/ipc" },
	[SYSCTL_USER] = { "user_namespace", "init_user_ns", { "set" }, "/proc/self/ns/user" },
};

enum offset {
	SET_DIR, DIR_ROOT, LEFT, RIGHT, NODE_HEADER, HEADER_TABLE, HEADER_NODES, ENTRY_NAME, ENTRY_DATA,
	ENTRY_SIZE, ENTRY_MODE, NR_OFFSETS
};

static const char *const members[NR_OFFSETS][2] = {
	[SET_DIR] = { "ctl_table_set", "dir" },
	[DIR_ROOT] = { "ctl_dir", "root" },
	[LEFT] = { "rb_node", "rb_left" },
	[RIGHT] = { "rb_node", "rb_right" },
	[NODE_HEADER] = { "ctl_node", "header" },
	[HEADER_TABLE] = { "ctl_table_header", "ctl_table" },
	[HEADER_NODES] = { "ctl_table_header", "node" },
	[ENTRY_NAME] = { "ctl_table", "procname" },
	[ENTRY_DATA] = { "ctl_table", "data" },
	[ENTRY_SIZE] = { "ctl_table", "maxlen" },
	[ENTRY_MODE] = { "ctl_table", "mode" },
};

struct sysctls {
	struct dictionary *dictionary;
	bool is_read;
	struct sysctl *items;
	size_t count;
	struct {
		uint64_t address;
		uint64_t size;
	} initial[ARRAY_SIZE(scopes)];

	/* While they are read. */
	struct kcore *kcore;
	int64_t offsets[NR_OFFSETS];
	uint64_t node_size;
	uint64_t entry_size;
	size_t nr_nodes;
};

int64_t kernel_offset(struct dictionary *dictionary, const char *type, const char *member)
{
	struct btf_ref ref = dictionary_struct(dictionary, type);
	struct member found;

	if (!ref.id || !member_find(ref.btf, btf__type_by_id(ref.btf, ref.id), member, strlen(member), &found))
		return -1;
	return (int64_t)found.bit / 8;
}

static uint64_t size_of(struct dictionary *dictionary, const char *type)
{
	struct btf_ref ref = dictionary_struct(dictionary, type);

	return ref.id ? btf__type_by_id(ref.btf, ref.id)->size : 0;
}

/* Gives 0 if it cannot be read. */
static uint64_t read_member(const struct sysctls *sysctls, uint64_t base, enum offset member, size_t size)
{
	uint64_t value = 0;

	if (kcore_read(sysctls->kcore, base + sysctls->offsets[member], (uint8_t *)&value, size) != size)
		return 0;
	return value;
}

static uint64_t read_pointer(const struct sysctls *sysctls, uint64_t base, enum offset member)
{
	return read_member(sysctls, base, member, sizeof(uint64_t));
}

static void add_sysctl(struct sysctls *sysctls, const char *name, uint64_t entry)
{
	struct sysctl new = { .address = read_pointer(sysctls, entry, ENTRY_DATA),
			      .size = read_member(sysctls, entry, ENTRY_SIZE, sizeof(int)) };

	if (!new.address)
		return;
	/* That is no size in bytes for a bitmap, whose variable is only a pointer. */
	if (new.size > VECTOR_MOST)
		new.size = 1;
	for (enum sysctl_scope scope = SYSCTL_NET; scope < ARRAY_SIZE(scopes); scope++)
		if (new.address - sysctls->initial[scope].address < sysctls->initial[scope].size)
			new.scope = scope;
	new.name = xstrdup(name);
	sysctls->items = xgrow(sysctls->items, sysctls->count, sizeof(new));
	sysctls->items[sysctls->count++] = new;
}

static void read_nodes(struct sysctls *sysctls, uint64_t node, const char *prefix, int depth);

static void read_entry(struct sysctls *sysctls, uint64_t node, const char *prefix, int depth)
{
	uint64_t header = read_pointer(sysctls, node, NODE_HEADER);
	uint64_t index = (node - read_pointer(sysctls, header, HEADER_NODES)) / sysctls->node_size;
	uint64_t entry = read_pointer(sysctls, header, HEADER_TABLE) + index * sysctls->entry_size;
	mode_t mode = read_member(sysctls, entry, ENTRY_MODE, sizeof(uint16_t));
	char own[NAME_SIZE] = "", *name;

	kcore_read(sysctls->kcore, read_pointer(sysctls, entry, ENTRY_NAME), (uint8_t *)own, sizeof(own) - 1);
	/* As sysctl(8) writes an interface whose name has a dot. */
	for (char *dot = own; (dot = strchr(dot, '.'));)
		*dot = '/';
	name = xasprintf("%s%s%s", prefix, *prefix ? "." : "", own);
	if (*own && S_ISDIR(mode))
		read_nodes(sysctls, read_pointer(sysctls, header, DIR_ROOT), name, depth + 1);
	else if (*own && !S_ISLNK(mode) && mode & S_IWUSR)
		add_sysctl(sysctls, name, entry);
	free(name);
}

static void read_nodes(struct sysctls *sysctls, uint64_t node, const char *prefix, int depth)
{
	if (!node || depth > MAX_DEPTH || ++sysctls->nr_nodes > MAX_NODES)
		return;
	read_nodes(sysctls, read_pointer(sysctls, node, LEFT), prefix, depth + 1);
	read_entry(sysctls, node, prefix, depth);
	read_nodes(sysctls, read_pointer(sysctls, node, RIGHT), prefix, depth + 1);
}

static bool read_layout(struct sysctls *sysctls)
{
	sysctls->node_size = size_of(sysctls->dictionary, "ctl_node");
	sysctls->entry_size = size_of(sysctls->dictionary, "ctl_table");
	for (enum offset i = 0; i < NR_OFFSETS; i++) {
		sysctls->offsets[i] = kernel_offset(sysctls->dictionary, members[i][0], members[i][1]);
		if (sysctls->offsets[i] < 0)
			return false;
	}
	for (size_t i = 0; i < ARRAY_SIZE(scopes); i++) {
		sysctls->initial[i].address = dictionary_address(sysctls->dictionary, scopes[i].initial);
		sysctls->initial[i].size = size_of(sysctls->dictionary, scopes[i].type);
	}
	return sysctls->node_size;
}

static void read_all(struct sysctls *sysctls)
{
	if (sysctls->is_read)
		return;
	sysctls->is_read = true;
	sysctls->kcore = read_layout(sysctls) ? kcore_open() : NULL;
	for (size_t i = 0; sysctls->kcore && i < ARRAY_SIZE(scopes); i++) {
		for (size_t j = 0; j < ARRAY_SIZE(scopes[i].sets) && scopes[i].sets[j]; j++) {
			int64_t set = kernel_offset(sysctls->dictionary, scopes[i].type, scopes[i].sets[j]);
			uint64_t top = sysctls->initial[i].address + set + sysctls->offsets[SET_DIR];

			if (set >= 0 && sysctls->initial[i].address)
				read_nodes(sysctls, read_pointer(sysctls, top, DIR_ROOT), "", 0);
		}
	}
	kcore_close(sysctls->kcore);
}

struct sysctls *sysctls_open(struct dictionary *dictionary)
{
	return xmemdup(&(struct sysctls){ .dictionary = dictionary }, sizeof(struct sysctls));
}

void sysctls_close(struct sysctls *sysctls)
{
	if (!sysctls)
		return;
	for (size_t i = 0; i < sysctls->count; i++)
		free(sysctls->items[i].name);
	free(sysctls->items);
	free(sysctls);
}

const struct sysctl *sysctl_at(struct sysctls *sysctls, uint64_t address)
{
	read_all(sysctls);
	for (size_t i = 0; i < sysctls->count; i++)
		if (address - sysctls->items[i].address < sysctls->items[i].size)
			return &sysctls->items[i];
	return NULL;
}

const struct sysctl *sysctl_in(struct sysctls *sysctls, const char *type, uint64_t offset)
{
	for (enum sysctl_scope scope = SYSCTL_NET; scope < ARRAY_SIZE(scopes); scope++) {
		if (strncmp(type, "struct ", strlen("struct ")) != 0 ||
		    strcmp(type + strlen("struct "), scopes[scope].type) != 0)
			continue;
		read_all(sysctls);
		if (sysctls->initial[scope].address && offset < sysctls->initial[scope].size)
			return sysctl_at(sysctls, sysctls->initial[scope].address + offset);
	}
	return NULL;
}

const struct sysctl *sysctl_of_user_namespace(struct sysctls *sysctls, const struct sysctl *sysctl)
{
	for (size_t i = sysctls->count; i--;)
		if (sysctls->items[i].address == sysctl->address)
			return &sysctls->items[i];
	return sysctl;
}

static bool shares_namespace(enum sysctl_scope scope, const struct ks_rec_caller *caller)
{
	struct stat own;

	if (scope == SYSCTL_GLOBAL)
		return true;
	if (!caller || stat(scopes[scope].link, &own))
		return false;
	if (scope == SYSCTL_NET)
		return own.st_ino == caller->net_ns;
	return own.st_ino == (scope == SYSCTL_IPC ? caller->ipc_ns : caller->user_ns);
}

char *sysctl_value(const struct sysctl *sysctl, const struct ks_rec_caller *caller)
{
	char *path, *value;

	if (!shares_namespace(sysctl->scope, caller))
		return NULL;
	path = xasprintf("/proc/sys/%s", sysctl->name);
	for (char *at = path + strlen("/proc/sys/"); *at; at++)
		if (*at == '.' || *at == '/')
			*at = *at == '.' ? '/' : '.';
	value = read_line(path);
	for (char *tab = value; tab && (tab = strchr(tab, '\t'));)
		*tab = ' ';
	free(path);
	return value;
}
