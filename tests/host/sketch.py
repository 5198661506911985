# SPDX-License-Identifier: GPL-2.0
"""Write a recording of the tree that standard input sketches.

usage: sketch.py --tree|--flat

A line is "NAME SELF_US [KEY=NUMBER...]", indented by one space for each level. A call
spends its own time first, and then its callees run one after another. The keys are value,
times, lost, tail (its caller jumped to it) and irq (an interrupt ran it). The names asleep
and preempted are sleeps. With --flat each call is a record of its own, as in a trace.
A line ":KEY TEXT" is a fact, with C's escapes in its text. Facts come last.
"""
import codecs
import struct
import sys

from synthesize import CALL, END, HELLO, HOST, PROBE, STACK, block, record, strings

TREE, S64, SLEEP, RELATIVE, CALL_TREE, FACT = 15, 9, 3, 4, 2, 0x108
SLEEPS = ["asleep", "preempted"]
TASK = struct.pack("<IIIHBB16s", 7, 7, 7, 0, 0, 0, b"task")


def parse(lines):
    path = [{"children": []}]
    for line in lines:
        name, self_us, *keys = line.split()
        node = {"name": name, "ns": int(float(self_us) * 1000), "children": []}
        node.update((key.split("=")[0], int(key.split("=")[1])) for key in keys)
        del path[len(line) - len(line.lstrip()) + 1:]
        path[-1]["children"].append(node)
        path.append(node)
    return path[0]["children"]


class Recording:
    def __init__(self, flat):
        self.flat, self.now, self.ids, self.records, self.nodes = flat, 10**9, {}, [], []

    def probe(self, name):
        if name not in self.ids:
            self.ids[name] = len(self.ids) + 1
            self.records.append(record(PROBE, struct.pack("<QIBBH8s", 0, self.ids[name], S64, 0, 0, b"")
                                       + strings(name.encode(), b"", name.encode())))
        return self.ids[name]

    def stack(self, names, flags):
        key = (tuple(names), flags)
        if key not in self.ids:
            self.ids[key] = len(self.ids) + 1
            frames, at = b"", 16 + 32 * len(names)
            for name in names:
                frames += struct.pack("<QIIIIII", 0, 8 * bool(frames), 64, at, 0, 0, 0)
                at += len(name) + 1
            self.records.append(record(STACK, struct.pack("<II", self.ids[key], len(names)) + frames
                                       + strings(*map(str.encode, names)), flags))
        return self.ids[key]

    def add_tree(self, lost):
        for at in range(0, len(self.nodes) or 1, 1000):
            self.records.append(record(TREE, struct.pack("<QII", 1, 0, lost)
                                       + b"".join(self.nodes[at:at + 1000])))
        self.nodes = []

    def run(self, node, callers, depth):
        name, entry, index = node["name"], self.now, len(self.nodes)
        value, lost = node.get("value", 0), node.get("lost", 0)
        own = [name] + ["asm_sysvec_apic_timer_interrupt"] * node.get("irq", 0)
        whole = own + callers[node.get("tail", 0):]
        self.now += node["ns"]
        if name in SLEEPS:
            self.nodes.append(struct.pack("<HBBHHIIQQq", 40, SLEEP, 0, depth, 0, 0, 0, entry,
                                          self.now, SLEEPS.index(name)))
            return
        self.nodes += [b""] * bool(depth)
        self.run_all(node["children"], whole, depth + 1)
        if depth and not self.flat:
            stack = self.stack(own + callers[node.get("tail", 0):1], RELATIVE)
            self.nodes[index] = struct.pack("<HBBHHIIQQq", 40, 0, 0, depth, lost, self.probe(name),
                                            stack, entry, self.now, value)
            return
        call = struct.pack("<QQQqII", 1, entry, self.now, value, self.probe(name), self.stack(whole, 0))
        if not self.flat:
            self.add_tree(lost)
        self.records.append(record(CALL, call + TASK, 0 if self.flat else CALL_TREE))

    def run_all(self, nodes, callers, depth):
        for node in nodes:
            for _ in range(node.get("times", 1)):
                self.run(node, callers, depth)


def main(flat):
    recording, write = Recording(flat), sys.stdout.buffer.write
    lines = sys.stdin.read().splitlines()
    recording.run_all(parse(line for line in lines if line[0] != ":"), ["entry"], 0)
    for key, _, text in (line[1:].partition(" ") for line in lines if line[0] == ":"):
        text = codecs.decode(text, "unicode_escape").encode("latin-1")
        recording.records.append(record(FACT, bytes(8) + strings(key.encode(), text)))
    write(b"\x89KRETSTACK\r\n" + struct.pack("<I", 1 if flat else 2))
    pending = (record(HOST, bytes(8) + strings(b"host", b"9.9", b"x86_64", b"boot"))
               + record(HELLO, struct.pack("<8sII32s", b"KRETSTAK", 1, 0, b"0")))
    for one in recording.records:
        pending += one
        if len(pending) > 8192:
            write(block(pending))
            pending = b""
    write(block(pending + record(END, bytes(8))))


main("--flat" in sys.argv)
