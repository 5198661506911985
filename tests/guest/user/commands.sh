# SPDX-License-Identifier: GPL-2.0
# description: count, tree and recordings have user frames, and a recording has no memory
# timeout: 240

load
cp "$WORKLOADS/app" program
tool 0 count "${OPENS[@]}" -f folded -- ./program repeat=3 open
assert_grep ';main;repeat;load_config;open64;.*;do_filp_open;ENOENT 3$' out
assert_grep ';main;load_config;open64;.*;do_filp_open;ENOENT 1$' out

tool 0 trace "${OPENS[@]}" --depth 1 -f folded -- ./program open
assert_grep ';main;load_config;open64;<truncated>;do_filp_open;ENOENT 1$' out

tool 0 tree openat -i 'do_filp_open' --errors --user-stack -- ./program open
assert_grep "load_config\+0x.* \[$TMP/program\]" out

tool 0 record "${OPENS[@]}" -o calls.ks -- ./program secret=open-sesame
assert_le "$(stat -c %s calls.ks)" 3000 'the size of the recording'
inflate='import struct, sys, zlib
data = open("calls.ks", "rb").read()[16:]
while data:
    size, = struct.unpack_from("<I", data)
    sys.stdout.buffer.write(zlib.decompress(data[8:8 + size]))
    data = data[8 + size:]'
if is_x86; then
	python3 -Ic "$inflate" >records
	assert grep -q with_secret records
	assert_not grep -q sesame records
fi

source=tests/workload/user/app.c
line_of() { grep -n "line: $1 " "$ROOT/$source" | cut -d: -f1; }
lines=";load_config at $source:$(line_of try_path);try_path \(inlined\) at $source:$(line_of open);"
tool 0 trace "${OPENS[@]}" --lines -f folded -- ./program open
assert_grep "$lines" out

cp "$WORKLOADS/app-fixed" program
tool 0 report calls.ks --lines -f folded
assert_grep ';main;with_secret;load_config;open64' out
said "no source lines for $TMP/program"
tool 0 report calls.ks --lines --module-file "$WORKLOADS/app" -f folded
assert_grep "$lines" out
