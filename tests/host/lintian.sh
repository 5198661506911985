# SPDX-License-Identifier: GPL-2.0
# description: lintian has no error or warning for the packages of `make deb`
# needs: slow packages
# programs: lintian
# timeout: 600

lintian --fail-on error,warning "$ROOT"/build/deb/kretstack_*.changes
