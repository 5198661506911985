# SPDX-License-Identifier: GPL-2.0
# What the tests of report and its formats share.

RECORDINGS=$ROOT/tests/recordings
V1=$RECORDINGS/v1.ks
unset DEBUGINFOD_URLS

synthesize() { python3 "$ROOT/tests/host/synthesize.py" "$@"; }
sketch() { python3 -B "$ROOT/tests/host/sketch.py" "$@"; }
flamegraph() { perl /usr/share/perl5/Devel/NYTProf/flamegraph.pl "$@"; }
pprof() { go tool pprof "$@"; }

# xpath EXPRESSION FILE: names need no namespace.
xpath() { sed '1s/ xmlns="[^"]*"//' "$2" | xmllint --xpath "$1" -; }

# Bytes that end a frame, a line, a tag or a string, or that are not text at all.
HOSTILE=$'a;b 7\nc 9\r</title><script>alert(1)</script>]]>&"\'\e[2J\xff\xef\xbf\xbf\xe2\x80\xae\\'
