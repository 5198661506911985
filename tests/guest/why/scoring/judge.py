# SPDX-License-Identifier: GPL-2.0
"""Judges the answers to one case. An answer is the first `why` object of a run, or None."""

import re

from operands import Comparison, has_values, is_untrue, same_number, sides_of, value_of


def plain_name(name):
    """Without the module, the compiler's suffixes and a wrapper's architecture."""
    return re.sub(r'^.*:|[.].*', '', name).replace('__arm64_sys_', '__x64_sys_')


def function_of(call):
    return plain_name(call.get('origin', call).get('function', ''))


def strings_in(value):
    if isinstance(value, str):
        yield value
    elif isinstance(value, (dict, list)):
        for part in value.values() if isinstance(value, dict) else value:
            yield from strings_in(part)


def candidates_of(answer):
    """Each has `check` and `tests`."""
    return [answer] if answer.get('check') else answer.get('candidates', [])


def deciding_test(candidate):
    return next((test for test in reversed(candidate.get('tests', [])) if not test.get('depth')), {})


def deciding_parts(candidate):
    """One instruction may test "a && b", of which the answer then makes two tests."""
    last = deciding_test(candidate)
    return [test for test in candidate.get('tests', []) if test is not last and
            not test.get('depth') and test.get('check', {}) == last.get('check')] + [last]


def text_of(candidate):
    return '; '.join('> ' * test.get('depth', 0) + (test.get('text') or '?')
                     for test in candidate.get('tests', []))


class Verdict:
    """
    @first is the answer from one run, and @second that with --rerun. @with_lines gives either
    again as --lines has it.
    """

    def __init__(self, case, reference, first, second, with_lines):
        self.case = case
        self.reference = reference
        self.with_lines = with_lines
        self.comparisons = [Comparison(text) for text in case.all('compares')]
        self.false = []     # what was said and is not so
        self.lacks = []     # the labels' keys that the answer does not meet, each with its text
        self.has_lines = False

        self.function = self.judge_function(second)
        self.one_run = self.rerun = self.values = False
        if not case.errno or not second:
            return
        self.one_run = bool(first) and self.judge_tests(first, 'one run')
        self.rerun = self.judge_tests(second, 'rerun')
        self.values = self.rerun and has_values(deciding_test(second))
        if first:
            self.check_arguments(first)
            self.check_agreement(first, second)
        self.find_lacks(first if case.one('must') == 'one run' and first else second)

    def judge_function(self, answer):
        case = self.case
        if not case.errno:
            return 'wrong' if answer else 'right'
        if not answer:
            return 'missing'
        calls = [answer, answer.get('origin', {}), *answer.get('path', [])]
        if (all(call.get('outcome') != case.errno for call in calls) or
                not any(case.one('shows') in text for text in strings_in(answer))):
            return 'wrong'
        right = {plain_name(name) for name in f"{case.one('origin')} {case.one('also')}".split()}
        if function_of(answer) in right:
            return 'right'
        if right & {function_of(other) for other in answer.get('alternatives', [])}:
            return 'hedged'
        return 'wrong'

    def misplacement(self, candidate, run):
        """What is wrong with its `check`, or None."""
        check = candidate.get('check', {})
        at_line = self.reference.is_at(check, self.case.all('line'))
        if at_line is None:
            return None if self.function == 'right' else 'a test in the wrong function'
        self.has_lines = True
        if at_line:
            return None
        if not self.reference.is_at(check, self.case.all('merged')):
            return f'a test at {self.reference.describe(check)}'
        # One instruction serves two tests, so the address is right and its line must be doubted.
        if any(other.get('check', {}).get('offset') == check.get('offset') and
               deciding_test(other).get('came_from')
               for other in candidates_of(self.with_lines(run) or {})):
            return None
        return f'no doubt of the merged test at {self.reference.describe(check)}'

    def fault_of(self, candidate, run):
        """Why this is not the test that decided, or None."""
        fault = self.misplacement(candidate, run)
        if fault:
            return fault
        test = deciding_test(candidate)
        if self.comparisons and not any(label.allows(part) for label in self.comparisons
                                        for part in deciding_parts(candidate)):
            return f"'{test.get('text')}' does not compare {' or '.join(self.case.all('compares'))}"
        for label in self.case.all('with'):
            for other in candidate.get('tests', []):
                if Comparison(label).has_other_value_in(other):
                    return f"'{other.get('text')}' contradicts {label}"
        return None

    def judge_tests(self, answer, run):
        """Notes what is false in the answer, and says whether it gives the deciding test alone."""
        candidates = candidates_of(answer)
        faults = [self.fault_of(candidate, run) for candidate in candidates]
        false = []
        if len(faults) == 1 and faults[0]:
            false.append(faults[0])
        elif faults and all(faults):
            false.append(f"no candidate is right: {'; '.join(faults)}")

        false += [f"'{test.get('text')}' has values that are not {test.get('op')}"
                  for candidate in candidates for test in candidate.get('tests', [])
                  if is_untrue(test)]

        said = [text_of(candidate) for candidate in candidates]
        said += [f"{answer[key].get('function')} = {answer[key].get('outcome')}"
                 for key in ('reason', 'after') if answer.get(key)]
        false += [f"it says '{text}'" for label in self.case.all('never') for text in said
                  if re.search(label, text)]

        self.false += [f'{run}: {text}' for text in false]
        return not false and self.function == 'right' and bool(answer.get('check'))

    def check_arguments(self, answer):
        """A side with the name of one of the origin's arguments must have its value."""
        given = {argument.get('name'): argument['value']
                 for argument in answer.get('origin', {}).get('args', [])
                 if isinstance(argument.get('value'), int)}
        for test in answer.get('tests', []):
            for side in sides_of(test) if not test.get('depth') else ():
                shown, meant = value_of(side), given.get(side.get('name') or '')
                if None not in (shown, meant) and not (same_number(shown, meant) or
                                                       same_number(meant, shown)):
                    self.false.append(f"one run: {side['name']} was {meant}, and not {shown}")
                    self.one_run = False

    def check_agreement(self, first, second):
        """Where there are no lines, the second run is the first one's only witness."""
        def place(candidate):
            return [candidate.get('check', {}).get(key) for key in ('function', 'offset')]

        places = [place(candidate) for candidate in candidates_of(first)]
        if not self.has_lines and places and second.get('check') and place(second) not in places:
            self.false.append('one run: the second run found another test')
            self.one_run = False

    def find_lacks(self, answer):
        tests = answer.get('tests', [])
        text = text_of(answer)
        reasons = {function_of(answer.get('reason') or {}), *re.findall(r'\w+', text)}
        is_met = {
            'reason': lambda label: reasons & set(label.split()),
            'message': lambda label: any(label in said for said in answer.get('messages', [])),
            'says': lambda label: re.search(label, text),
            'with': lambda label: any(map(Comparison(label).is_given_by, tests)),
        }
        for key, meets in is_met.items():
            self.lacks += [(key, label) for label in self.case.all(key) if not meets(label)]

        if self.comparisons and not any(label.is_given_by(part) for label in self.comparisons
                                        for part in deciding_parts(answer)):
            self.lacks.append(('compares', ' or '.join(self.case.all('compares'))))
        within = self.case.all('within')
        if within and all(self.reference.is_at(test.get('check', {}), within) is False
                          for test in tests if test.get('depth')):
            self.lacks.append(('within', ' or '.join(within)))

    def is_acceptable(self):
        """Whatever the totals are."""
        must = self.case.one('must')
        if must and (self.lacks or not self.values or (must == 'one run' and not self.one_run)):
            return False
        lacks_words = any(key in ('reason', 'message') for key, _ in self.lacks)
        return not self.false and not (self.function == 'right' and lacks_words)
