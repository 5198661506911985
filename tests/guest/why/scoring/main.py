# SPDX-License-Identifier: GPL-2.0
"""Score the answers that tests/guest/why/collect saved. It needs no guest."""

import argparse
import json
import os
import subprocess
import sys
from pathlib import Path

from cases import LabelError, read_cases
from judge import Verdict, candidates_of, function_of, text_of
from reference import Reference

ROOT = Path(__file__).resolve().parents[4]
PLACES = ('line', 'merged', 'within')
# The least share of each, in per cent.
TARGETS = {'function': 98, 'test from one run': 60, 'test and values with --rerun': 95}


def parse_options():
    parser = argparse.ArgumentParser(prog='tests/guest/why/score', description=__doc__, epilog='''
        The status is 1 if anything is false, a target is missed, a reason or a message is lacking,
        or a case with "must" falls short.''')
    parser.add_argument('saved', metavar='DIR', type=Path, help='what collect saved')
    parser.add_argument('globs', metavar='GLOB', nargs='*', help="a case's name or kind")
    parser.add_argument('-c', dest='cases', metavar='DIR', default=ROOT / 'tests/guest/why/cases',
                        help='take the cases from DIR/*.txt')
    parser.add_argument('-d', dest='reference', metavar='DIR', type=Path,
                        help="source/ and debug/, in place of the cache's reference")
    parser.add_argument('-n', dest='lines', action='store_false', help="do without the kernel's lines")
    parser.add_argument('-r', dest='replay', action='store_true',
                        help='take the answer with --rerun from the recording too')
    parser.add_argument('-s', dest='sample', action='store_true',
                        help='these are too few for the targets of tests')
    parser.add_argument('-l', dest='list', action='store_true',
                        help='only print where the labels are; DIR is then the name of a kernel')
    return parser.parse_intermixed_args()


def kernel_folder(kernel):
    home = Path(os.environ.get('XDG_CACHE_HOME') or Path.home() / '.cache')
    cache = os.environ.get('CACHE') or os.environ.get('KRETSTACK_CACHE') or home / 'kretstack'
    return Path(cache) / 'kernels' / kernel


def open_reference(options, kernel, release):
    folder = options.reference
    if not folder and options.lines:
        folder = kernel_folder(kernel) / 'reference'
        if not (folder / '.complete').exists():
            sys.exit(f"score: run 'tests/vm/setup reference-{kernel}' first, or give -n")
        if (folder.parent / 'release').read_text().strip() != release:
            sys.exit(f'score: the cache no longer has {release}; give -n or -d')
    return Reference(folder, ROOT, ROOT / 'build' / kernel / 'fixture')


def first_answer(text):
    objects = (json.loads(line) for line in text.splitlines() if '"why"' in line)
    return next((found for found in objects if found.get('type') == 'why'), None)


def replay(base, view, *options):
    """The answer that the recording gives, unless NAME.VIEW.json stands in for it."""
    if Path(f'{base}.{view}.json').exists():
        return first_answer(Path(f'{base}.{view}.json').read_text())
    tool = os.environ.get('TOOL', ROOT / 'build/kretstack')
    run = subprocess.run([tool, 'report', f'{base}.ks', '--view', 'why', '-f', 'json', *options],
                         capture_output=True, text=True, errors='replace')
    if run.returncode:
        print(f'score: cannot replay {base}.ks: {run.stderr.strip()}', file=sys.stderr)
    return first_answer(run.stdout)


def judge(case, reference, options):
    base = options.saved / case.name

    def with_lines(run):
        only_first = ['--no-rerun'] if run == 'one run' else []
        return replay(base, 'lines', '--vmlinux', reference.folder / 'debug', *only_first)

    first = second = None
    if Path(f'{base}.json').exists():
        second = first_answer(Path(f'{base}.json').read_text(errors='replace'))
        if options.replay:
            second = replay(base, 'second')
        first = replay(base, 'first', '--no-rerun') if second and 'rerun' in second else second
    return Verdict(case, reference, first, second, with_lines), first, second


def print_verdict(verdict, first, second):
    """One line, and one more for each fault."""
    case = verdict.case
    count = len(candidates_of(first or {}))
    one_run = 'one-run' if verdict.one_run else f'1-of-{count}' if count > 1 else '-'
    rerun = 'values' if verdict.values else 'test' if verdict.rerun else '-'
    if not case.has_test:
        one_run, rerun = 'no test', ''
    said = ''
    if second:
        texts = ' OR '.join(map(text_of, candidates_of(second)))
        said = f"{function_of(second)}: {texts or second.get('rerun', '')}"
    print(f'{verdict.function:7} {one_run:7} {rerun:6} {case.name:25} {said}'.rstrip())

    notes = [f'FALSE {text}' for text in verdict.false]
    if verdict.function != 'right':
        notes.append(f"expected {case.one('origin') or 'nothing'} {case.errno or ''} {case.one('shows')}")
    notes += [f'lacks {key}: {label}' for key, label in verdict.lacks]
    for note in notes:
        print(f'{"":22} {case.name}: {note}'.rstrip())


def print_totals(verdicts, is_sample):
    """Says whether all is well."""
    tested = [verdict for verdict in verdicts if verdict.case.has_test]
    described = [verdict for verdict in tested
                 if any(verdict.case.all(key) for key in ('compares', 'with', 'says', 'within'))]
    shares = {
        'function': [verdict.function == 'right' for verdict in verdicts],
        'test from one run': [verdict.one_run for verdict in tested],
        'test with --rerun': [verdict.rerun for verdict in tested],
        'test and values with --rerun': [verdict.values for verdict in tested],
        'all that the labels name': [not verdict.lacks and verdict.rerun for verdict in described],
        'something false': [bool(verdict.false) for verdict in verdicts],
    }
    short = [verdict.case.name for verdict in verdicts if not verdict.is_acceptable()]
    for what, least in TARGETS.items():
        if (what == 'function' or not is_sample) and 100 * sum(shares[what]) < least * len(shares[what]):
            short.append(f'{what} is under {least}%')
    if short:
        print('falls short:', ', '.join(short))
    print('; '.join(f'{what} {sum(share)} of {len(share)}' for what, share in shares.items()))
    return not short


def list_labels(cases, reference):
    """Says whether each is in the source, once."""
    all_found = True
    for case in cases:
        if case.errno and not case.all('line'):
            print(f'{case.name}: ERROR: it has no line')
            all_found = False
        for key, label in ((key, label) for key in PLACES for label in case.all(key)):
            try:
                print(f'{case.name}: {key}', '{}:{}-{}'.format(*reference.span(label) or '???'))
            except LabelError as error:
                print(f'{case.name}: ERROR: {error}')
                all_found = False
    return all_found


def main():
    options = parse_options()
    if options.list:
        kernel = str(options.saved)
        release = (kernel_folder(kernel) / 'release').read_text().strip()
    else:
        kernel, release = (options.saved / 'kernel').read_text().split()
    reference = open_reference(options, kernel, release)
    cases = read_cases(options.cases, release, options.globs)
    if options.list:
        return list_labels(cases, reference)

    # A case that was begun has this file, also if it got no answer.
    cases = [case for case in cases if (options.saved / f'{case.name}.setup').exists()]
    if not cases:
        sys.exit(f'score: {options.saved} has none of these cases')
    verdicts = []
    for case in cases:
        verdict, first, second = judge(case, reference, options)
        print_verdict(verdict, first, second)
        verdicts.append(verdict)
    return print_totals(verdicts, options.sample)


if __name__ == '__main__':
    try:
        sys.exit(0 if main() else 1)
    except (LabelError, OSError) as error:
        sys.exit(f'score: {error}')
