# SPDX-License-Identifier: GPL-2.0
# description: the flame graph zooms, searches and picks outcomes in Chromium
# needs: slow
# programs: chromium chromedriver python3
# timeout: 300

. "$ROOT/tests/host/lib-recordings.sh"
synthesize "$HOSTILE" "$HOSTILE" "$HOSTILE" >bad.ks
kretstack report "$V1" bad.ks -f svg -o graph.svg
kretstack report "$V1" bad.ks -f folded -o folded
python3 "$ROOT/tests/host/browse.py" graph.svg folded
