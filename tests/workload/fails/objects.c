// SPDX-License-Identifier: GPL-2.0
/* Bad requests about keys, BPF maps and IPC. */
#include <fcntl.h>
#include <linux/bpf.h>
#include <linux/keyctl.h>
#include <mqueue.h>
#include <stdint.h>
#include <sys/msg.h>
#include <sys/sem.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "fails.h"

static long add_key(const void *payload, size_t size)
{
	return syscall(SYS_add_key, "user", "note", payload, size, KEY_SPEC_PROCESS_KEYRING);
}

/* It has room for three entries. */
static long create_map(enum bpf_map_type type, uint32_t key_size)
{
	static union bpf_attr attr = { .value_size = sizeof(uint32_t), .max_entries = 3 };

	attr.map_type = type;
	attr.key_size = key_size;
	return syscall(SYS_bpf, BPF_MAP_CREATE, &attr, sizeof(attr));
}

static long update_map(int map, uint32_t index, uint64_t flags)
{
	static union bpf_attr attr;
	static uint32_t key;

	key = index;
	attr.map_fd = map;
	attr.key = (uintptr_t)&key;
	attr.value = (uintptr_t)&key;
	attr.flags = flags;
	return syscall(SYS_bpf, BPF_MAP_UPDATE_ELEM, &attr, sizeof(attr));
}

FAILURE(key_too_large, "add_key")
{
	static char payload[40000];

	return add_key(payload, sizeof(payload));
}

FAILURE(key_revoked, "keyctl")
{
	long key = must(add_key("x", 1));

	must(syscall(SYS_keyctl, KEYCTL_REVOKE, key));
	return syscall(SYS_keyctl, KEYCTL_SET_TIMEOUT, key, 10);
}

FAILURE(bpf_array_key_size, "bpf")
{
	return create_map(BPF_MAP_TYPE_ARRAY, 8);
}

FAILURE(bpf_array_index, "bpf")
{
	return update_map(must(create_map(BPF_MAP_TYPE_ARRAY, 4)), 9, BPF_ANY);
}

FAILURE(bpf_hash_exists, "bpf")
{
	int map = must(create_map(BPF_MAP_TYPE_HASH, 4));

	must(update_map(map, 1, BPF_ANY));
	return update_map(map, 1, BPF_NOEXIST);
}

FAILURE(semaphores_too_many, "semget")
{
	return semget(IPC_PRIVATE, 50000, 0600);
}

FAILURE(semaphore_absent, "semop")
{
	struct sembuf operation = { .sem_num = 5, .sem_op = 1 };

	return semop(must(semget(IPC_PRIVATE, 2, 0600)), &operation, 1);
}

FAILURE(message_too_long, "msgrcv")
{
	struct {
		long type;
		char text[64];
	} message = { .type = 1 };
	int queue = must(msgget(IPC_PRIVATE, 0600));

	must(msgsnd(queue, &message, sizeof(message.text), 0));
	return msgrcv(queue, &message, 8, 0, IPC_NOWAIT);
}

FAILURE(queue_message_size, "mq_timedsend")
{
	struct mq_attr attr = { .mq_maxmsg = 1, .mq_msgsize = 16 };
	static const char text[100];

	return mq_send(must(mq_open("/queue", O_CREAT | O_WRONLY, 0600, &attr)), text, sizeof(text), 0);
}
