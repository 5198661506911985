// SPDX-License-Identifier: GPL-2.0
/* no-mkdir COMMAND...: runs COMMAND while a BPF program on a security hook refuses every mkdir. */
#include <bpf/bpf.h>
#include <bpf/libbpf.h>
#include <err.h>
#include <errno.h>
#include <unistd.h>

int main(int argc, char **argv)
{
	const struct bpf_insn code[] = {
		{ .code = BPF_ALU64 | BPF_MOV | BPF_K, .dst_reg = BPF_REG_0, .imm = -EPERM },
		{ .code = BPF_JMP | BPF_EXIT },
	};
	struct bpf_prog_load_opts options = {
		.sz = sizeof(options),
		.expected_attach_type = BPF_LSM_MAC,
		.attach_btf_id = libbpf_find_vmlinux_btf_id("inode_mkdir", BPF_LSM_MAC),
	};
	int program = bpf_prog_load(BPF_PROG_TYPE_LSM, "no_mkdir", "GPL", code, 2, &options);

	if (argc < 2)
		errx(125, "usage: no-mkdir COMMAND...");
	/* The copy of the link stays open in the command. */
	if (program < 0 || dup(bpf_raw_tracepoint_open(NULL, program)) < 0)
		err(125, "cannot attach the program");
	execvp(argv[1], argv + 1);
	err(127, "%s", argv[1]);
}
