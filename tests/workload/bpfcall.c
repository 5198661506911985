// SPDX-License-Identifier: GPL-2.0
/*
 * bpfcall NAME TRACEPOINT COMMAND...
 *
 * Runs COMMAND while a BPF program of that name calls bpf_get_current_comm() at
 * the tracepoint. The command inherits the program, which goes when it ends.
 */
#include <err.h>
#include <fcntl.h>
#include <linux/bpf.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

/* The kernel starts a program at a random offset. With this, two still overlap at the call. */
#define PADDING 64
#define CLEAR_R0 { .code = BPF_ALU64 | BPF_MOV, .dst_reg = BPF_REG_0 }

static const struct bpf_insn program[] = {
	[0 ... PADDING] = CLEAR_R0,
	{ .code = BPF_ALU64 | BPF_MOV | BPF_X, .dst_reg = BPF_REG_1, .src_reg = BPF_REG_10 },
	{ .code = BPF_ALU64 | BPF_ADD, .dst_reg = BPF_REG_1, .imm = -16 },
	{ .code = BPF_ALU64 | BPF_MOV, .dst_reg = BPF_REG_2, .imm = 16 },
	{ .code = BPF_JMP | BPF_CALL, .imm = BPF_FUNC_get_current_comm },
	[PADDING + 5 ... 2 * PADDING] = CLEAR_R0,
	{ .code = BPF_JMP | BPF_EXIT },
};

int main(int argc, char **argv)
{
	static union bpf_attr load, attach;
	int fd;

	if (argc < 4)
		errx(2, "usage: bpfcall NAME TRACEPOINT COMMAND...");

	load.prog_type = BPF_PROG_TYPE_RAW_TRACEPOINT;
	load.insns = (uintptr_t)program;
	load.insn_cnt = sizeof(program) / sizeof(*program);
	load.license = (uintptr_t)"GPL";
	snprintf(load.prog_name, sizeof(load.prog_name), "%s", argv[1]);
	fd = (int)syscall(SYS_bpf, BPF_PROG_LOAD, &load, sizeof(load));
	if (fd < 0)
		err(1, "cannot load the program");

	attach.raw_tracepoint.name = (uintptr_t)argv[2];
	attach.raw_tracepoint.prog_fd = fd;
	fd = (int)syscall(SYS_bpf, BPF_RAW_TRACEPOINT_OPEN, &attach, sizeof(attach));
	if (fd < 0 || fcntl(fd, F_SETFD, 0))
		err(1, "cannot attach to %s", argv[2]);

	execvp(argv[3], argv + 3);
	err(1, "%s", argv[3]);
}
