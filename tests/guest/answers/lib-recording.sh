# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash

# inflate RECORDING: all the bytes of its blocks, whether or not a report would show them.
inflate() {
	python3 - "$1" <<-'END'
	import struct, sys, zlib
	data, at = open(sys.argv[1], "rb").read(), 16
	while at < len(data):
	    size, = struct.unpack_from("<I", data, at)
	    sys.stdout.buffer.write(zlib.decompress(data[at + 8:at + 8 + size]))
	    at += 8 + size
	END
}
