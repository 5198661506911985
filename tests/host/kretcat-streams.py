# SPDX-License-Identifier: GPL-2.0
"""Writes streams for kretcat into the current directory, from the layout in kretstack.h."""
import struct


def record(kind, body, flags=0):
    body += bytes(-len(body) % 8)
    return struct.pack("=HHI", kind, flags, len(body) + 8) + body


def stream(flags=0, tail=b"", between=b"", version=1, stack=7, name=48, length=2):
    task = struct.pack("=IIIHBx16s", 5, 6, 6, 1, 0, b"sh")
    string = struct.pack("=HH2s2x", length, flags, b"a\n")
    return between.join([
        record(1, struct.pack("=8sII32s", b"KRETSTAK", version, flags, b"9") + tail, flags),
        record(2, struct.pack("=QIBBxx8B", 1, 3, 7, 1, 12, *[0] * 7) + b"f\0\0f\0" + tail, flags),
        record(3, struct.pack("=IIQ6I", 7, 1, 1, 0, 9, name, 0, flags, 0) + b"f\0" + tail, flags),
        record(4, struct.pack("=QQQqII", 1, 1000, 3500, -2, 3, stack) + task +
               struct.pack("=Q", 1) + string + tail, flags),
        record(5, struct.pack("=QQ", 1, 2) + tail, flags),
    ])


for path, data in {
    "plain": stream(),
    "grown": stream(flags=0x8000, tail=b"\xff" * 24, between=record(0xfe, b"\xff" * 40)),
    "version": stream(version=2),
    "undescribed": stream(stack=8),
    "name": stream(name=5000),
    "string": stream(length=5000),
    "size": stream() + bytes(8),
    "cut": stream()[:-3],
}.items():
    with open(path, "wb") as file:
        file.write(data)
