"""Runs a build of operations.cpp, and holds each line that it prints to Python's exact arithmetic."""

import math
import struct
import subprocess
import sys
from fractions import Fraction

HALF = Fraction(1, 2)


class Number:
    def __init__(self, word):
        *fields, digits = word.split(",")
        self.width, self.whole, self.signed, alignment = map(int, fields)
        stored = bytes.fromhex(digits)
        assert len(stored) == alignment == max(8, 1 << (self.width - 1).bit_length()) // 8, "wrong layout"
        self.integer = int.from_bytes(stored, "little", signed=bool(self.signed))
        assert self.integer == self.wrap(self.integer), "wrong padding"
        self.bits = self.integer % 2**self.width
        self.step = Fraction(2) ** (self.whole - self.width)
        self.value = self.integer * self.step

    def ends(self):
        least = -(2 ** (self.width - 1)) if self.signed else 0
        return least, least + 2**self.width - 1

    def wrap(self, integer):
        least = self.ends()[0]
        return (integer - least) % 2**self.width + least


def parse(word):
    if word.startswith("'"):
        return word[1:]
    if "," in word:
        return Number(word)
    real = float.fromhex(word)
    return Fraction(real) if math.isfinite(real) else real


def value(operand):
    return operand.value if isinstance(operand, Number) else Fraction(operand)


def nearest_real(exact, digits, most_exponent):
    unit = Fraction(2) ** (abs(exact.numerator).bit_length() - exact.denominator.bit_length() + 1 - digits)
    rounded = round(exact / unit) * unit
    return rounded if abs(rounded) < 2**most_exponent else math.inf if exact > 0 else -math.inf


def nearest_half(exact):
    try:
        return struct.unpack("e", struct.pack("e", float(exact)))[0]
    except OverflowError:
        return math.copysign(math.inf, exact)


def compared(left, right):
    """As in C, a negative integer is huge beside an unsigned one that is no narrower, and has 32 bits."""
    for signed, other in (left, right), (right, left):
        if signed.value < 0 and not other.signed and other.width >= max(32, signed.width):
            huge = signed.value + 2**other.width
            return (huge, other.value) if signed is left else (other.value, huge), signed
    return (left.value, right.value), None


def order(left, right):
    (first, second), huge = compared(left, right)
    return (first > second) - (first < second) if huge is None else 1 if huge is left else -1


def places(high, low):
    return range(int(low), int(high) + 1) if high >= low else range(int(low), int(high) - 1, -1)


def with_range(number, high, low, field):
    bits = number.bits
    for index, place in enumerate(places(high, low)):
        bits = bits & ~(1 << place) | (field.bits >> index & 1) << place
    return number.wrap(bits)


# In the order of ap_q_mode.
ROUNDINGS = [
    lambda x: math.floor(x + HALF),
    lambda x: math.ceil(x - HALF) if x > 0 else math.floor(x + HALF),
    lambda x: math.ceil(x - HALF),
    lambda x: math.floor(x + HALF) if x > 0 else math.ceil(x - HALF),
    round,
    math.floor,
    math.trunc,
]
SATURATE, TO_ZERO, SYMMETRIC, WRAP, REFLECT = range(5)


def fitted(result, source, rounding, overflow, saturated):
    integer = ROUNDINGS[int(rounding)](value(source) / result.step)
    least, most = result.ends()
    least += overflow == SYMMETRIC
    clipped = min(max(integer, least), most)
    if clipped == integer or overflow in (SATURATE, SYMMETRIC):
        return clipped
    if overflow == TO_ZERO:
        return 0
    if overflow == REFLECT:
        return result.wrap(~integer if (integer - least) // 2**result.width % 2 else integer)
    free = 2 ** (result.width - int(saturated))
    return result.wrap(clipped // free * free + integer % free)


def bitwise(operation):
    return lambda r, a, b: operation(int(a.value / r.step), int(b.value / r.step))


# Each gives the result in its own steps. No exact result may need wrapping.
NUMBERS = {
    "same": lambda r, a: a.integer,
    "sum": lambda r, a, b: (a.value + b.value) / r.step,
    "difference": lambda r, a, b: (a.value - b.value) / r.step,
    "product": lambda r, a, b: a.value * b.value / r.step,
    "quotient": lambda r, a, b: math.trunc(a.value / b.value / r.step),
    "remainder": lambda r, a, b: a.value - math.trunc(a.value / b.value) * b.value,
    "negated": lambda r, a: -a.integer,
    "and": bitwise(int.__and__),
    "or": bitwise(int.__or__),
    "xor": bitwise(int.__xor__),
    "left": lambda r, a, count: r.wrap(math.floor(a.integer * Fraction(2) ** count)),
    "range": lambda r, a, high, low: sum(
        (a.bits >> place & 1) << at for at, place in enumerate(places(high, low))
    ),
    "with_range": lambda r, *operands: with_range(*operands),
    "rotated": lambda r, a, count: r.wrap(a.bits << int(count) | a.bits >> (a.width - int(count))),
    "joined": lambda r, a, b: a.bits << b.width | b.bits,
    "cut": lambda r, a: r.wrap(math.trunc(value(a))),
    "fitted": fitted,
    "root": lambda r, a: r.wrap((math.isqrt(int(4 * max(a.value, 0) / r.step**2)) + 1) // 2),
    "floor": lambda r, a: r.wrap(int(math.floor(a.value) / r.step)),
    "ceiling": lambda r, a: r.wrap(int(math.ceil(a.value) / r.step)),
}
OPERATORS = ("sum", "difference", "product", "quotient", "and", "or", "xor")
PLAIN = {
    "order": order,
    "equal": lambda a, b: len(set(compared(a, b)[0])) == 1,
    "double": lambda a: nearest_real(a.value, 53, 1024),
    "float": lambda a: nearest_real(a.value, 24, 128),
    "half": nearest_half,
    "decimal": lambda a: a.value,
    "leading_zeros": lambda a: a.width - a.bits.bit_length(),
    "reduced": lambda a: 4 * (a.bits == 2**a.width - 1) + 2 * (a.bits != 0) + bin(a.bits).count("1") % 2,
}


def expected_format(name, left, right):
    """The whole bits, the fraction's bits and the sign that Vitis's manual gives a result."""
    signed = left.signed or right.signed
    whole = max(operand.whole + (signed and not operand.signed) for operand in (left, right))
    fractions = [operand.width - operand.whole for operand in (left, right)]
    return {
        "sum": (whole + 1, max(fractions), signed),
        "difference": (whole + 1, max(fractions), True),
        "product": (left.whole + right.whole, sum(fractions), signed),
        "quotient": (left.whole + fractions[1] + right.signed, fractions[0] + max(-fractions[1], 0), signed),
    }.get(name, (whole, max(fractions), signed))


def is_right(name, result, *operands):
    if name in PLAIN:
        return (Fraction(result) if isinstance(result, str) else result) == PLAIN[name](*operands)
    form = (result.whole, result.width - result.whole, result.signed)
    if name in OPERATORS and form != expected_format(name, *operands):
        return False
    return result.integer == NUMBERS[name](result, *operands)


def main():
    lines = subprocess.run(sys.argv[1:], check=True, stdout=subprocess.PIPE, text=True).stdout.splitlines()
    wrong = [line for line in lines if not is_right(line.split()[0], *map(parse, line.split()[1:]))]
    unseen = (NUMBERS.keys() | PLAIN.keys()) - {line.split()[0] for line in lines} - {"same", "decimal"}
    for line in wrong[:20]:
        print("wrong:", line[:300])
    print(f"{len(wrong)} of {len(lines)} results are wrong; operations that never ran: {sorted(unseen)}")
    return bool(wrong or unseen)


sys.exit(main())
