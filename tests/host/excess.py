# SPDX-License-Identifier: GPL-2.0
"""Write small recordings that ask much of a reader, and large ones such as users bring.

usage: excess.py NAME...

Each NAME is a function below, with - for _, and goes to NAME.ks.
"""
import struct
import sys
import zlib

from synthesize import CALL, END, HELLO, HOST, PARAMETER, PROBE, PROTOTYPE, STACK, STATS
from synthesize import record, strings

INFLIGHT, TREE, ENUMERATOR, FACT, MEMBER = 10, 15, 0x104, 0x108, 0x109
S64, RELATIVE, CALL_TREE, MESSAGE, CONTINUED = 9, 4, 2, 1, 2
TASK = struct.pack("<IIIHBB16s", 7, 7, 7, 0, 0, 0, b"task")
# The multiplier of the tool's hash table, and the number that undoes it.
UNHASH = pow(0x9e3779b97f4a7c15, -1, 2**64)


def blocks(records, level=9):
    """Join records into blocks of the writer's size."""
    pending, size = [], 0
    for one in list(records) + [None]:
        if pending and (one is None or size + len(one) > 200000):
            stored = zlib.compress(b"".join(pending), level)
            yield struct.pack("<II", len(stored), ~len(stored) & 0xffffffff) + stored
            pending, size = [], 0
        pending.append(one)
        size += len(one or b"")


def once(*records):
    return b"".join(blocks(records))


def repeated(one, megabytes):
    return once(one * (200000 // len(one))) * (5 * megabytes)


def note(kind, number, *texts):
    return record(kind, struct.pack("<Q", number) + strings(*texts))


def probe(number=1, name=b"function"):
    return record(PROBE, struct.pack("<QIBBH8s", 0, number, S64, 0, 0, b"") + strings(name, b"", b"spec"))


def stack(number=1, name=b"function", frames=1, flags=0):
    """All the frames share one name."""
    frame = struct.pack("<QIIIIII", 0, number, 64, 16 + 32 * frames, 0, 0, 0)
    return record(STACK, struct.pack("<II", number, frames) + frame * frames + strings(name), flags)


def call(stack_id=1, value=-2, flags=0, probe_id=1):
    return record(CALL, struct.pack("<QQQqII", 1, 1, 2**40, value, probe_id, stack_id) + TASK, flags)


def inflight(stack_id):
    return record(INFLIGHT, struct.pack("<QQQII", 1, 1, 1, 1, stack_id) + TASK)


def node(depth=1, stack_id=1, time=1, value=0):
    return struct.pack("<HBBHHIIQQq", 40, 0, 0, depth, 0, 1, stack_id, time, time + 1, value)


def tree(nodes=b"", number=1):
    return record(TREE, struct.pack("<QII", number, 0, 0) + nodes)


def whole_tree(nodes, level=9):
    parts = (tree(b"".join(nodes[at:at + 1000])) for at in range(0, len(nodes), 1000))
    return b"".join(blocks(parts, level)) + once(call(flags=CALL_TREE))


def difference(number):
    groups = [2 * number >> shift & 0x7f for shift in range(0, (2 * number).bit_length(), 7)]
    return bytes(group | 0x80 for group in groups[:-1]) + bytes(groups[-1:])


def start():
    return once(probe(), stack())


def long_names():
    return once(probe(), stack(0, b"n" * 120000, 127), *[inflight(0)] * 200)


def open_calls():
    return once(probe(), stack(0, b"n" * 4096, 127), *[inflight(0)] * 450)


def many_open_calls():
    return start() + repeated(inflight(1), 400)


def long_stack():
    return once(probe(), stack(1, b"\1" * 4096, 127)) + repeated(call(), 10)


def many_calls():
    """Each is three bytes before zlib, as it equals the one before."""
    # The header, which is CALL with a size of 80, and then the ids of the probe and the stack.
    first = b"\2\x21" + difference(80 << 32 | CALL) + difference(1 << 32 | 1) + b"\0"
    return start() + once(first + b"\2\0\0" * 60000) * 2000


def prototypes():
    return repeated(note(PROTOTYPE, 0), 400)


def redefined():
    return repeated(note(PROTOTYPE, 0) + probe(), 400)


def enumerators():
    return once(note(PROTOTYPE, 0), note(PARAMETER, S64)) + repeated(note(ENUMERATOR, 1, b"e"), 400)


def members():
    return once(note(PROTOTYPE, 0)) + repeated(note(MEMBER, S64, b"m"), 400)


def long_enum():
    return (once(note(PROTOTYPE, 0), note(PARAMETER, S64), *[note(ENUMERATOR, 1, b"e")] * 65000)
            + start() + repeated(call(), 100))


def stats():
    return repeated(record(STATS, bytes(88) + strings(b"s" * 100000, b"")), 2000)


def facts():
    return repeated(note(FACT, 0, b"word", b"w" * 100000), 2000)


def endless_tree():
    return start() + repeated(tree(node() * 1000), 2000)


def deep_tree():
    nodes = [node(1 + at % 1000, 2) for at in range(1000000)]
    return start() + once(stack(2, b"n" * 4096, 2, RELATIVE)) + whole_tree(nodes)


def bushy_tree():
    """Two stacks, in every order: each node has a path of its own."""
    def below(depth):
        return [node(depth, 2)] + below(depth + 1) + [node(depth, 3)] + below(depth + 1) if depth < 120 else []

    return (start() + once(stack(2, b"a", 2, RELATIVE), stack(3, b"b", 2, RELATIVE))
            + whole_tree([node(depth, 2) for depth in range(1, 101)] + below(101)))


def continued_message():
    line = struct.pack("<HBBHHIIQQq", 48, MESSAGE, CONTINUED, 1, 0, 0, 0, 1, 1, 0) + b"message\0"
    return start() + whole_tree([line] * 1000000)


def crowded_ids():
    return start() + once(*(tree(number=at * UNHASH % 2**64) for at in range(200000)))


def outcomes():
    return (once(probe(), *(stack(at, b"f", 127) for at in range(1, 5)))
            + once(*(call(at, -error) for at in range(1, 5) for error in range(4096)))
            + repeated(call(1, -1), 10))


def functions():
    return once(stack(), *(probe(at, b"function_%d" % at) + call(probe_id=at) for at in range(1, 100001)))


def million():
    """A tree as the writer would store it, of calls that differ only in their times."""
    return start() + whole_tree([node(1 + at % 2, time=1 + at) for at in range(1000000)], 1)


def deep_million():
    """Another, as deep as a tree can be."""
    nodes = [node(1 + at % 1024, 2, 1 + at) for at in range(1000000)]
    return start() + once(stack(2, b"a_function_with_a_usual_name", 2, RELATIVE)) + whole_tree(nodes, 1)


def labels():
    """Calls whose one argument is always another, for --by."""
    described = record(PROBE, struct.pack("<QIBBH8s", 0, 1, S64, 1, 0, bytes([S64])) + strings(b"f", b"", b"f"))
    head = call()[9:]
    return once(described, stack(), *(record(CALL, head + struct.pack("<Q", at)) for at in range(20000)))


def templates():
    """Deep stacks with the longest names that the tool gives to a program's functions."""
    return b"".join(blocks([probe()] + [stack(at, b"%d" % at + b"t" * 1019, 127) + call(at) * 2
                                        for at in range(1, 1001)], 1))


def main(names):
    for name in names:
        with open(name + ".ks", "wb") as file:
            file.write(b"\x89KRETSTACK\r\n" + struct.pack("<I", 2))
            file.write(once(note(HOST, 0, b"host", b"9.9", b"x86_64", b"boot"),
                            record(HELLO, struct.pack("<8sII32s", b"KRETSTAK", 1, 0, b"0"))))
            file.write(globals()[name.replace("-", "_")]() + once(note(END, 0)))


main(sys.argv[1:])
