# SPDX-License-Identifier: GPL-2.0
# description: an address that cannot be probed is refused with the cause, and the other branches stay

# shellcheck source=tests/guest/shared/lib-branch.sh
. "$ROOT/tests/guest/shared/lib-branch.sh"

load
load_branches
# refusal COMMAND ERROR REASON
refusal() {
	steps+=("$1")
	expected+=("^refusal error=$2 .*: .*$3")
}
steps=() expected=()

refusal "branch $(plus "${at[compare]}" 1)" EILSEQ 'no instruction .* begins at ksbranch_compare'
refusal 'branch 1000' ENOENT 'no function'
refusal "branch ${at[table]}" ENOENT 'no function'
refusal "branch vmlinux:${at[compare]}" ENOENT 'is in ksbranch, not in vmlinux'
refusal "branch $(kernel_symbol ksbranch_compare)" EINVAL "function's entry"
refusal "branch $(kernel_symbol ks_branch_add)" EPERM "kretstack's own code"
refusal "branch $(plus "$(kernel_symbol _raw_spin_lock)" 5)" EPERM 'unsafe to probe'
if is_x86; then
	refusal "branch $(plus "$(kernel_symbol kprobe_int3_handler)" 32)" EINVAL 'kprobes refuses'
	refusal "branch $(kernel_symbol __x86_return_thunk)" EPERM 'a thunk or a trampoline'
	refusal "branch $(kernel_symbol ftrace_regs_caller)" EPERM 'a thunk or a trampoline'
	refusal "original $(kernel_symbol __SCT__cond_resched)" EPERM 'a thunk or a trampoline'
	refusal "branch ${at[msr]}" EOPNOTSUPP 'neither a conditional jump nor'
	refusal "branch ${at[compare]} r16/8" EINVAL 'r0 to r15'
else
	refusal "branch $(plus "$(kernel_symbol ksbranch_compare)" 4)" EINVAL "function's entry"
	refusal "branch $(kernel_symbol ftrace_caller)" EPERM 'a thunk or a trampoline'
	refusal "branch ${at[msr]}" EINVAL 'kprobes refuses'
fi
refusal "branch $(plus "$(kernel_symbol vmalloc_to_page)" 12)" EPERM 'own handler calls it'
refusal "branch ${at[taken]}" EOPNOTSUPP 'neither a conditional jump nor'
# It could be that of load_unaligned_zeropad(), whose fixup fails on a breakpoint.
refusal "branch ${at[load]}" EOPNOTSUPP 'neither a conditional jump nor'
# With IBT an endbr comes first, and the xor and rdmsr are further in.
if ((16#${at[msr]} - 16#${at[untraced]} == 6)); then
	refusal "branch ${at[untraced]}" EINVAL "is a function's entry"
fi
refusal 'set branches=ksbranch_root' EINVAL "write a line 'branch "
ksclient "branch ${at[jump]}" "${steps[@]}" "${TREES[@]}" "$(run 2)" \
	"!grep -c 'k  ksbranch_[cu]' $KPROBES >kprobes" >out

for line in "${expected[@]}"; do
	assert_grep "$line" out
done
assert_lines "${#steps[@]}" '^refusal ' out
assert_lines 1 '^branch ' out
assert_eq "$(<kprobes)" 1
refused EINVAL "branch ${at[jump]}" /dev/kretstack
