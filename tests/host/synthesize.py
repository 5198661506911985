# SPDX-License-Identifier: GPL-2.0
"""Write a recording from docs/recording.md alone, with names that no kernel would give.

usage: synthesize.py HOST FUNCTION CALLER [THOUSANDS]

FUNCTION fails with ENOENT under CALLER: 3 times, or that many thousand times.
$RETURNS is its C type, which is taken to be unsigned and 64 bits wide.
$RECORDED is how many calls the counters claim.
With $CHANNEL_FLAGS it ends with a channel record that has those flags.
"""
import os
import struct
import sys
import zlib

STATS, PROTOTYPE, PARAMETER, U64 = 7, 0x102, 0x103, 10
HELLO, PROBE, STACK, CALL, CHANNEL, HOST, END = 1, 2, 3, 4, 8, 0x100, 0x105
VERBATIM = b"\1"


def record(kind, body, flags=0):
    body += bytes(-len(body) % 8)
    return VERBATIM + struct.pack("<HHI", kind, flags, 8 + len(body)) + body


def strings(*items):
    return b"".join(item + b"\0" for item in items)


def block(records):
    stored = zlib.compress(records)
    return struct.pack("<II", len(stored), ~len(stored) & 0xffffffff) + stored


def stack(names):
    frames, at = b"", 16 + 32 * len(names)
    for name in names:
        frames += struct.pack("<QIIIIII", 0x1000 + at, 8, 64, at, 0, 0, 0)
        at += len(name) + 1
    return record(STACK, struct.pack("<II", 1, len(names)) + frames + strings(*names))


def probe(function):
    declared, notes = os.environb.get(b"RETURNS"), b""
    if declared:
        notes = (record(PROTOTYPE, bytes(8))
                 + record(PARAMETER, struct.pack("<Q", U64) + strings(b"", declared)))
    return notes + record(PROBE, struct.pack("<QIBBH8s", 0x1000, 1, U64 if declared else 0, 0, 0, b"")
                          + strings(function, b"", function))


def stats(function, recorded):
    return record(STATS, struct.pack("<QQ56xIIII", recorded, recorded, 0, 1, 1, 0)
                  + strings(function, b""))


def main(host, function, caller, thousands=None):
    write = sys.stdout.buffer.write
    call = record(CALL, struct.pack("<QQQqIIIIIHBB16s", 1, 1000, 3000, -2, 1, 1,
                                    7, 7, 7, 0, 0, 0, b"task"))
    write(b"\x89KRETSTACK\r\n" + struct.pack("<I", 1))
    write(block(record(HOST, bytes(8) + strings(host, b"9.9", b"x86_64", b"boot"))
                + record(HELLO, struct.pack("<8sII32s", b"KRETSTAK", 1, 0, b"0"))
                + probe(function)
                + stack([function, caller])))
    write(block(call * 1000) * int(thousands) if thousands else block(call * 3))
    if "RECORDED" in os.environ:
        write(block(stats(function, int(os.environ["RECORDED"]))))
    if "CHANNEL_FLAGS" in os.environ:
        write(block(record(CHANNEL, bytes(48), int(os.environ["CHANNEL_FLAGS"]))))
    write(block(record(END, bytes(8))))


if __name__ == "__main__":
    main(*map(os.fsencode, sys.argv[1:]))
