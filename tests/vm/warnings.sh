# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034
# Kernel log lines that fail a run. Not all of them reach panic_on_warn.

KERNEL_WARNING='WARNING:|BUG:|kernel BUG|Oops|UBSAN:|Kernel panic|general protection fault'
KERNEL_WARNING+='|Unable to handle kernel|INFO: (task|rcu|trying|possible)|ODEBUG:|scheduling while'
KERNEL_WARNING+='|suspected memory leak'
