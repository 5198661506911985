# SPDX-License-Identifier: GPL-2.0
"""Score the endings that `collect -1 -c tests/guest/why/endings` saved. It needs no guest."""

import argparse
import json
import os
import re
import subprocess
import sys
from pathlib import Path

from cases import LabelError, read_cases

ROOT = Path(__file__).resolve().parents[4]
# The least share that is right, in per cent.
TARGET = 90
COLUMNS, ROWS = 80, 24
DOUBTS = {'probable': 'probably: ', 'unknown': 'the cause is not known: '}


def parse_options():
    parser = argparse.ArgumentParser(prog='tests/guest/why/score-endings', description=__doc__,
                                     epilog='The status is 1 if an answer is confidently wrong or '
                                     f'malformed, or under {TARGET}% are right.')
    parser.add_argument('saved', metavar='DIR', type=Path, help='what collect saved')
    parser.add_argument('globs', metavar='GLOB', nargs='*', help="a case's name or kind")
    parser.add_argument('-c', dest='cases', metavar='DIR', default=ROOT / 'tests/guest/why/endings',
                        help='take the cases from DIR/*.txt')
    parser.add_argument('-v', dest='verbose', action='store_true', help='print every answer')
    return parser.parse_intermixed_args()


def report(base):
    """The default answer, as text."""
    tool = os.environ.get('TOOL', ROOT / 'build/kretstack')
    return subprocess.run([tool, 'report', f'{base}.ks', '--view', 'why'], capture_output=True,
                          text=True, errors='replace').stdout


def live_ending(base):
    path = Path(f'{base}.json')
    lines = path.read_text(errors='replace').splitlines() if path.exists() else []
    return next((json.loads(line) for line in lines if line.startswith('{"type":"ending"')), {})


def malformations(text, ending):
    lines = text.splitlines()
    if sum(max(1, -(-len(line) // COLUMNS)) for line in lines) >= ROWS:
        yield 'it does not fit the terminal'
    if not lines or not ending.get('text', '').startswith(lines[0].removesuffix('...')):
        yield f"the live answer was another: {ending.get('text')}"
    if not lines or not lines[-1].startswith('Linux '):
        yield 'it does not end with the release and the command'


def judge(case, text):
    """Gives the verdict, and what is amiss."""
    first = text.partition('\n')[0]
    cause = next((name for name, words in DOUBTS.items() if first.startswith(words)), 'sure')
    expected = case.one('cause')
    claim = first.removeprefix(DOUBTS.get(cause, ''))

    faults = [f'the first line lacks {label}' for label in case.all('first')
              if not re.search(label, claim)]
    if (cause == 'unknown') != (expected == 'unknown') or (cause, expected) == ('sure', 'probable'):
        faults.append(f"its cause is {cause}, and not {expected or 'known'}")
    faults += [f'it says {label}' for label in case.all('never') if re.search(label, text, re.M)]
    if faults:
        return 'WRONG' if cause == 'sure' else 'doubted', faults
    faults = [f'it lacks {label}' for label in case.all('says') if not re.search(label, text, re.M)]
    return 'partial' if faults else 'right', faults


def main():
    options = parse_options()
    release = (options.saved / 'kernel').read_text().split()[1]
    cases = [case for case in read_cases(options.cases, release, options.globs)
             if (options.saved / f'{case.name}.setup').exists()]
    if not cases:
        sys.exit(f'score-endings: {options.saved} has none of these cases')

    verdicts = []
    for case in cases:
        base = options.saved / case.name
        text = report(base)
        verdict, faults = judge(case, text)
        malformed = list(malformations(text, live_ending(base)))
        verdicts.append('MALFORMED' if malformed else verdict)
        print(f'{verdicts[-1]:9} {case.name:23}', text.partition('\n')[0])
        for fault in faults + malformed:
            print(f'{"":9} {case.name}: {fault}')
        if options.verbose:
            print(text)

    print('; '.join(f'{name} {verdicts.count(name)}'
                    for name in ('right', 'partial', 'doubted', 'WRONG', 'MALFORMED')),
          f'of {len(verdicts)}')
    return (100 * verdicts.count('right') >= TARGET * len(verdicts) and
            not {'WRONG', 'MALFORMED'} & set(verdicts))


if __name__ == '__main__':
    try:
        sys.exit(0 if main() else 1)
    except (LabelError, OSError) as error:
        sys.exit(f'score-endings: {error}')
