# SPDX-License-Identifier: GPL-2.0
"""The labels of the cases, for one kernel. docs/testing.md describes their format."""

import fnmatch
import re
from pathlib import Path

FIELD = re.compile(r'([a-z]+)(?: ([0-9.]+|arm64))?: *(.*)')


class LabelError(Exception):
    pass


class Case:
    def __init__(self, name):
        self.name = name
        self.plain = {}
        self.versioned = {}
        self.on_arm64 = {}

    def all(self, key):
        """The values of a key that may be repeated. An empty one takes the plain ones back."""
        values = {**self.plain, **self.versioned, **self.on_arm64}
        return [value for value in values.get(key, []) if value]

    def one(self, key):
        return ' '.join(self.all(key))

    @property
    def errno(self):
        """None if nothing fails."""
        words = self.one('fails').split()
        return words[1] if len(words) > 1 else None

    @property
    def has_test(self):
        return bool(self.errno) and not self.one('untested')


def read_file(path, release):
    cases = []
    for text in path.read_text().splitlines():
        if not text or text.startswith('#'):
            continue
        field = FIELD.fullmatch(text)
        if not field or not (cases or field[1] == 'case'):
            raise LabelError(f"{path}: cannot understand '{text}'")
        key, version, value = field.groups()
        if key == 'case':
            cases.append(Case(value))
        elif not version:
            cases[-1].plain.setdefault(key, []).append(value)
        elif version == 'arm64':
            if release.endswith('arm64'):
                cases[-1].on_arm64.setdefault(key, []).append(value)
        elif release.startswith(version + '.'):
            cases[-1].versioned.setdefault(key, []).append(value)
    return cases


def read_cases(folder, release, globs):
    """Those that this release has, and whose name or kind matches a glob."""
    return [case for path in sorted(Path(folder).glob('*.txt')) for case in read_file(path, release)
            if not case.one('skip') and
            any(fnmatch.fnmatchcase(word, glob) for glob in globs or ['*']
                for word in (case.name, case.one('kind')))]
