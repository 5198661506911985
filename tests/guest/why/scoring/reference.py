# SPDX-License-Identifier: GPL-2.0
"""Lines of source, for labels by their text and for an answer's frames by binutils."""

import functools
import os
import re
import subprocess
from collections import namedtuple
from pathlib import Path

from cases import LabelError

Line = namedtuple('Line', 'file number')
Span = namedtuple('Span', 'file first last')

EM_AARCH64 = 183
GIVES_ERRNO = re.compile(r'\s*(return|\w+ =) (ERR_PTR\()?-E[A-Z0-9]+\)?;')


def output_of(*command):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def binutils(program, binary):
    """The one for the file's architecture, which the ELF header has at this place."""
    with open(binary, 'rb') as file:
        return f'aarch64-linux-gnu-{program}' if file.read(19)[18] == EM_AARCH64 else program


@functools.cache
def read_lines(path):
    return path.read_text(errors='replace').split('\n') if path.exists() else []


@functools.cache
def read_functions(binary):
    """The sections and addresses for each name, which several static functions may have."""
    functions = {}
    for address, section, name in re.findall(r'^(\w+) .{6}F (\S+)\t.* (\S+)$',
                                             output_of(binutils('objdump', binary), '-t', binary), re.M):
        functions.setdefault(name, []).append((section, int(address, 16)))
    return functions


def bodies(lines, function):
    """The ranges of the function's definitions, of which #ifdef may give several."""
    if function == '-':
        yield range(len(lines))
        return
    head = re.compile(rf'SYSCALL_DEFINE\d\({function}[,)]|(\w.*[ *])?{function}\(')
    for first, text in enumerate(lines):
        if not head.match(text):
            continue
        rest = range(first, len(lines))
        if next(lines[i] for i in rest if lines[i].endswith((';', '{'))).endswith('{'):
            yield range(first, next(i for i in rest if lines[i] == '}') + 1)


def end_of_condition(lines, first):
    """
    The line that closes the parentheses that this one opens; or the next if that only gives the
    errno, as code that chooses it without a jump may have that line.
    """
    depth = 0
    for last in range(first, len(lines)):
        depth += lines[last].count('(') - lines[last].count(')')
        if depth <= 0:
            is_guard = re.search(r'\bif \(', lines[first]) and GIVES_ERRNO.match(lines[last + 1])
            return last + 1 if is_guard else last
    return first


def find_text(lines, body, text):
    """The ranges that have the text. "A ... B" is the first B below A."""
    if text == '*':
        return [(body[0], body[-1])]
    anchor, *steps = text.split(' ... ')
    found = [i for i in body if anchor in lines[i]]
    for step in steps:
        below = ([i for i in body if i > start and step in lines[i]] for start in found)
        found = sorted({indexes[0] for indexes in below if indexes})
    return [(first, end_of_condition(lines, first)) for first in found]


class Reference:
    """@folder has source/ and debug/, or is None. The fixtures bring their own of both."""

    def __init__(self, folder, root, fixtures):
        self.folder = folder
        self.root = root
        self.fixtures = fixtures

    def span(self, label):
        """Where "FILE FUNCTION TEXT" is, or None without the source."""
        file, function, text = label.split(' ', 2)
        if file.startswith('tests/'):
            lines = read_lines(self.root / file)
            file = os.path.basename(file)
        elif self.folder:
            lines = read_lines(self.folder / 'source' / file)
        else:
            return None
        found = [place for body in bodies(lines, function) for place in find_text(lines, body, text)]
        if len(found) != 1:
            raise LabelError(f"'{label}' is in the source {len(found)} times")
        return Span(file, found[0][0] + 1, found[0][1] + 1)

    def binary(self, module):
        names = ['vmlinux']
        if module:
            names = [module + '.ko', module.replace('_', '-') + '.ko']
        folders = [self.fixtures] + ([self.folder / 'debug'] if self.folder else [])
        return next((f / name for f in folders for name in names if (f / name).exists()), None)

    @functools.cache
    def lines_at(self, module, function, offset):
        binary = self.binary(module)
        if not binary:
            return []
        lines = []
        for section, address in read_functions(binary).get(function, []):
            # Each section of a module begins at 0.
            where = ['-j', section] if module else []
            output = output_of(binutils('addr2line', binary), '-i', '-e', binary, *where,
                               hex(address + offset))
            lines += [Line(os.path.normpath(file), int(number))
                      for file, number in re.findall(r'^(.*):(\d+)', output, re.M)]
        return lines

    def lines(self, frame):
        """The frame's line, then those of the calls by which it was inlined."""
        return self.lines_at(frame.get('module'), frame.get('function'), frame.get('offset', 0))

    def is_at(self, frame, labels):
        """None if there is no source to tell by."""
        spans = [self.span(label) for label in labels]
        if None in spans:
            return None
        for label in labels:
            if label.startswith('tests/') and not self.binary(Path(label.split()[0]).stem):
                raise LabelError(f'{self.fixtures} has not been built')
        return any(('/' + line.file).endswith('/' + span.file) and
                   span.first <= line.number <= span.last
                   for span in spans for line in self.lines(frame))

    def describe(self, frame):
        lines = ' < '.join(f'{os.path.basename(line.file)}:{line.number}'
                           for line in self.lines(frame))
        return f"{frame.get('function')}+{frame.get('offset', 0):#x} {lines}".strip()
