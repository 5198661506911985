# SPDX-License-Identifier: GPL-2.0
# description: what the analyser knows of random arm64 instructions is what the CPU makes of them
# arch: arm64

meanings >out
assert_no_grep gives out
# A state that knew nothing would agree too.
IFS=' =' read -r _ ran _ known <out
assert_ge "$ran" 10000
assert_ge "$known" $((ran / 2))
figure "$(<out)"
