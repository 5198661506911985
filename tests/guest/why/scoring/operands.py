# SPDX-License-Identifier: GPL-2.0
"""The two sides of a test in an answer, against each other and against a label."""

import operator
import re

OPERATORS = {
    '==': operator.eq, '!=': operator.ne, '&': operator.and_,
    '<': operator.lt, '<=': operator.le, '>': operator.gt, '>=': operator.ge,
}
NUMBERS = re.compile(r'-?\d\w*(\|-?\d\w*)*')


def value_of(side):
    value = side.get('value')
    if isinstance(value, str):
        return int(value, 0)
    return None if value is None else int(value)


def sides_of(test):
    return test.get('left') or {}, test.get('right') or {}


def has_values(test):
    return all(value_of(side) is not None for side in sides_of(test))


def is_untrue(test):
    if not has_values(test):
        return False
    holds = OPERATORS.get(test.get('op'))
    return not holds or not holds(*map(value_of, sides_of(test)))


def same_number(shown, meant):
    """Code does not always tell whether a number is signed."""
    return shown in (meant, meant % 2**32, meant % 2**64)


class Operand:
    """One side in a label: "*", "VALUE|VALUE", "NAME" or "NAME=VALUE". NAME? may be left out."""

    def __init__(self, text):
        name, _, values = text.partition('=')
        if NUMBERS.fullmatch(text):
            name, values = '', text
        self.is_free = text == '*'
        self.name = '' if self.is_free else name.rstrip('?')
        self.needs_name = bool(self.name) and not name.endswith('?')
        self.values = [int(value, 0) for value in values.split('|') if value]

    def allows_value(self, side):
        value = value_of(side)
        return (value is None or not self.values or
                any(same_number(value, meant) for meant in self.values))

    def allows(self, side):
        name = side.get('name')
        return self.allows_value(side) and (not name or bool(re.search(self.name, name)))

    def is_given_by(self, side):
        return ((not self.needs_name or bool(side.get('name'))) and
                (not self.values or value_of(side) is not None))

    def is_all_of(self, side):
        """The side is that variable or member, and no expression that has it."""
        return bool(self.name and
                    re.fullmatch(rf'(\w+(->|\.))*({self.name})', side.get('name') or ''))


class Comparison:
    """A label's "LEFT, RIGHT" in either order, or "LEFT" if the other is some constant."""

    def __init__(self, text):
        self.operands = [Operand(part) for part in text.split(', ')]

    def pairings(self, test):
        """The ways in which the test's sides can be the label's."""
        left, right = sides_of(test)
        straight = list(zip(self.operands, (left, right)))
        swapped = list(zip(self.operands, (right, left)))
        # Swapping must not let a wrong name pass as the constant's.
        name_is_dodged = (left.get('name') and not right.get('name') and self.operands[0].name and
                          not any(other.name or other.is_free for other in self.operands[1:]))
        return [pairs for pairs in ([straight] if name_is_dodged else [straight, swapped])
                if all(operand.allows(side) for operand, side in pairs)]

    def allows(self, test):
        return bool(self.pairings(test))

    def is_given_by(self, test):
        return any(all(operand.is_given_by(side) for operand, side in pairs)
                   for pairs in self.pairings(test))

    def has_other_value_in(self, test):
        return any(operand.is_all_of(side) and not operand.allows_value(side)
                   for operand in self.operands for side in sides_of(test))
