#!/usr/bin/env python3
"""Derives the constants and polynomials of the maths built-ins. It needs mpmath.

usage: scripts/fit_polynomials.py > compiler/builtins/maths/coefficients.h

Each polynomial is the shortest whose weighted error keeps to its budget. Remez's exchange makes that error
least, and each coefficient is rounded to its type before the later ones are fitted again.
"""

from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal, getcontext
from typing import Any

from mpmath import mp  # type: ignore

Real = Any
Function = Callable[[Real], Real]
Point = tuple[Decimal, Decimal, Decimal]  # the argument, the value and the weight of its error

GRID_POINTS = 500
MOST_EXCHANGES = 50
FLOAT_DIGITS, DOUBLE_DIGITS = 24, 53
mp.dps = getcontext().prec = 70


@dataclass
class Series:
    name: str
    meaning: str
    function: Function
    start: Real
    end: Real
    weight: Function  # turns an error of the polynomial into the relative error of the built-in
    budget: float  # in units of 2^-digits


def rounded(value: Real, digits: int, mode: str = "n") -> Real:
    return mp.fadd(mp.mpf(str(value)), 0, prec=digits, rounding=mode)


def exact(value: Real) -> Decimal:
    return Decimal(str(mp.mpf(value)))


def solve(rows: list[list[Decimal]]) -> list[Decimal]:
    for i in range(len(rows)):
        rows[i:] = sorted(rows[i:], key=lambda row: -abs(row[i]))
        pivot = [entry / rows[i][i] for entry in rows[i]]
        rows = [[a - row[i] * b for a, b in zip(row, pivot, strict=True)] for row in rows]
        rows[i] = pivot
    return [row[-1] for row in rows]


def errors_of(coefficients: list[Decimal], points: list[Point]) -> list[Decimal]:
    errors = []
    for x, value, weight in points:
        total = Decimal(0)
        for coefficient in reversed(coefficients):
            total = total * x + coefficient
        errors.append((total - value) * weight)
    return errors


def alternating_peaks(errors: list[Decimal], least: Decimal, count: int) -> list[int]:
    peaks: list[int] = []
    for i, error in enumerate(errors):
        if abs(error) < least:
            continue
        if not peaks or (error < 0) != (errors[peaks[-1]] < 0):
            peaks.append(i)
        elif abs(error) > abs(errors[peaks[-1]]):
            peaks[-1] = i
    while len(peaks) > count:
        peaks.pop(0 if abs(errors[peaks[0]]) < abs(errors[peaks[-1]]) else -1)
    return peaks


def minimax(points: list[Point], terms: int) -> list[Decimal]:
    peaks = [(2 * i + 1) * len(points) // (2 * terms + 2) for i in range(terms + 1)]
    for _ in range(MOST_EXCHANGES):
        chosen = [points[i] for i in peaks]
        rows = [[x**k for k in range(terms)] + [(-1) ** i / w, y] for i, (x, y, w) in enumerate(chosen)]
        *coefficients, level = solve(rows)
        errors = errors_of(coefficients, points)
        if max(map(abs, errors)) <= abs(level) * Decimal("1.001"):
            return coefficients
        peaks = alternating_peaks(errors, abs(level) * Decimal("0.999999"), terms + 1)
    raise ArithmeticError(f"no fit of {terms} terms after {MOST_EXCHANGES} exchanges")


def rounded_minimax(points: list[Point], terms: int, digits: int) -> list[Decimal]:
    if not terms:
        return []
    first = exact(rounded(minimax(points, terms)[0], digits))
    rest = [(x, (value - first) / x, weight * abs(x)) for x, value, weight in points]
    return [first, *rounded_minimax(rest, terms - 1, digits)]


def literal(value: Real, digits: int) -> str:
    significand, exponent = float(value).hex().split("p")
    return f"{significand.rstrip('0').rstrip('.')}p{int(exponent)}{'f' if digits == FLOAT_DIGITS else ''}"


def print_polynomial(name: str, remark: str, coefficients: list[Real], digits: int) -> None:
    top, *others = (literal(coefficient, digits) for coefficient in reversed(coefficients))
    print(f"\n/* {remark} */\nstatic inline real {name}(real x) {{\n    real sum = {top};")
    for coefficient in others:
        print(f"    sum = FMA(sum, x, {coefficient});")
    print("    return sum;\n}")


def print_series(series: Series, digits: int) -> None:
    angles = (mp.pi * (i + 0.5) / GRID_POINTS for i in range(GRID_POINTS))
    grid = (series.start + (series.end - series.start) * (1 - mp.cos(angle)) / 2 for angle in angles)
    points = [(exact(x), exact(series.function(x)), exact(abs(series.weight(x)) * 2**digits)) for x in grid]
    terms = 1
    while max(map(abs, errors_of(minimax(points, terms), points))) > series.budget:
        terms += 1
    coefficients = rounded_minimax(points, terms, digits)
    error = max(map(abs, errors_of(coefficients, points)))
    print_polynomial(series.name, f"{series.meaning}; error {error:.2f}", coefficients, digits)


def print_constant(name: str, value: Real, parts: list[str], digits: int) -> None:
    """The parts add up to the value. Numbered parts are all positive."""
    for part in parts:
        piece = rounded(value, digits, "d" if parts[0] else "n")
        print(f"#define {name}{part} ({literal(piece, digits)})")
        value -= piece


def of_square(function: Function) -> Function:
    return lambda square: function(mp.sqrt(square))


def even(name: str, meaning: str, function: Function, end: Real, weight: Function, budget: float) -> Series:
    return Series(name, f"{meaning}, given x^2", of_square(function), 0, end**2, of_square(weight), budget)


def odd(name: str, function: Function, end: Real, budget: float) -> Series:
    meaning = f"({name.split('_')[-1]}(x) - x) / x^3"
    return even(
        f"{name}_series",
        meaning,
        lambda x: (function(x) - x) / x**3,
        end,
        lambda x: x**3 / function(x),
        budget,
    )


def exponential(name: str, base: str, log: Real, budget: float, start: float = -0.502) -> Series:
    """A result above 1 has a last place that is twice as large."""
    return Series(
        f"{name}_series",
        f"({base}^x - 1) / x",
        lambda x: mp.expm1(x * log) / x,
        start * mp.ln2 / log,
        (start + 1.004) * mp.ln2 / log,
        lambda x: x / 2 if x > 0 else x,
        budget,
    )


def tangent_denominator(digits: int) -> list[Real]:
    """That of a convergent of Lambert's continued fraction, in powers of x^2."""
    before, now = [1], [1]
    for step in range(2, 6 if digits == FLOAT_DIGITS else 10):
        before, now = now, [(2 * step - 1) * a - b for a, b in zip([*now, 0], [0, *before], strict=False)]
    return [rounded(mp.mpf(coefficient) / now[0], digits) for coefficient in now]


def plain_series(digits: int) -> list[Series]:
    is_float = digits == FLOAT_DIGITS
    half_ln2, log_ratio = mp.ln2 * 0.502, 3.0001 - 2 * mp.sqrt(2)
    denominator = tangent_denominator(digits)[::-1]
    erf_end, erfc_end = (4, 10.1) if is_float else (6, 27.3)

    def scaled_erfc(q: Real) -> Real:
        x = 6 / (1 - q) - 3
        return mp.erfc(x) * mp.exp(x * x) * (x + 3)

    return [
        exponential("exp", "e", 1, 1.5),
        exponential("exp2", "2", mp.ln2, 1.5),
        exponential("exp10", "10", mp.ln10, 0.5),
        Series(
            "expm1_series",
            "(e^x - 1 - x) / x^2",
            lambda x: (mp.expm1(x) - x) / x**2,
            -half_ln2,
            half_ln2,
            lambda x: x**2 / mp.expm1(x),
            0.5,
        ),
        odd("sinh", mp.sinh, half_ln2, 0.5),
        even(
            "cosh_series",
            "(cosh(x) - 1) / x^2",
            lambda x: (mp.cosh(x) - 1) / x**2,
            half_ln2,
            lambda x: x**2,
            0.3,
        ),
        odd("tanh", mp.tanh, half_ln2 / 2, 1.5),
        even(
            "log_series",
            "2 (atanh(x) - x) / x^3",
            lambda x: 2 * (mp.atanh(x) - x) / x**3,
            log_ratio,
            lambda x: x**2 / 2,
            0.1,
        ),
        even(
            "log_tail_series",
            "2 (atanh(x) - x - x^3 / 3) / x^5",
            lambda x: 2 * (mp.atanh(x) - x - x**3 / 3) / x**5,
            log_ratio,
            lambda x: x**4 / 2,
            0.01 if is_float else 0.002,
        ),
        # With this margin, no float's sine rounds to more than 1, and that of pi / 2 is 1.
        odd("sin", mp.sin, mp.pi * 0.517, 0.5),
        odd("short_sin", mp.sin, mp.pi * 0.255, 0.5),
        even(
            "short_cos_series",
            "(cos(x) - 1) / x^2",
            lambda x: (mp.cos(x) - 1) / x**2,
            mp.pi * 0.255,
            lambda x: x**2,
            1,
        ),
        even(
            "tan_numerator",
            "(tan(x) (1 + x^2 tan_denominator) - x) / x^3",
            lambda x: (mp.tan(x) * mp.polyval(denominator, x * x) - x) / x**3,
            mp.pi * 0.255,
            lambda x: x**2,
            0.3,
        ),
        odd("atan", mp.atan, 1 if is_float else 0.4143, 2),
        odd("asin", mp.asin, 0.5, 0.5),
        Series(
            "erf_series",
            "log(erfc(x)) / x",
            lambda x: mp.log(mp.erfc(x)) / x,
            0,
            erf_end,
            lambda x: x * max(mp.erfc(x), mp.ldexp(1, 8 - digits)) / mp.erf(x),
            6,
        ),
        Series(
            "erfc_series",
            "erfc(x) e^(x^2) (x + 3), given (x - 3) / (x + 3)",
            scaled_erfc,
            -1,
            (erfc_end - 3) / (erfc_end + 3),
            lambda q: 1 / scaled_erfc(q),
            3,
        ),
        Series(
            "gamma_series",
            "(1 / gamma(1 + x) - 1) / x",
            lambda x: (mp.rgamma(1 + x) - 1) / x,
            -0.5,
            0.5,
            lambda x: 2,
            2,
        ),
        even(
            "stirling_series",
            "(log(gamma(1 / x)) - Stirling's formula) / x",
            lambda x: (mp.loggamma(1 / x) + (1 / x - 0.5) * mp.log(x) + 1 / x - mp.log(2 * mp.pi) / 2) / x,
            0.125,
            lambda x: x,
            0.5,
        ),
    ]


def approximate_series() -> list[Series]:
    def log2(name: str, budget: float) -> Series:
        def slope(x: Real) -> Real:
            return mp.log1p(x) / mp.ln2 / x

        return Series(name, "log2(1 + x) / x", slope, -0.293, 0.4143, lambda x: 1 / slope(x), budget)

    def tangent(x: Real) -> Real:
        return mp.tan(mp.pi * x) * (0.25 - x * x) / x

    return [
        exponential("half_exp2", "2", mp.ln2, 3000),
        log2("half_log2_series", 7000),
        odd("half_sin", mp.sin, mp.pi * 0.505, 3000),
        odd("half_tan", mp.tan, mp.pi * 0.255, 3000),
        exponential("native_exp2", "(2^2^-24)", mp.ln2 / 2**24, 100, start=0),
        log2("native_log2_series", 200),
        even("native_sin_series", "sin(2 pi x) / x", lambda x: mp.sinpi(2 * x) / x, 0.5, lambda x: x, 150),
        even(
            "native_cos_series",
            "(cos(2 pi x) - 1) / x^2",
            lambda x: (mp.cospi(2 * x) - 1) / x**2,
            0.5,
            lambda x: x**2,
            150,
        ),
        even("native_tan_series", "tan(pi x) (1/4 - x^2) / x", tangent, 0.5, lambda x: 1 / tangent(x), 600),
    ]


def print_type(digits: int) -> None:
    for name, value in ("LN2", mp.ln2), ("LOG2E", 1 / mp.ln2), ("PI", mp.pi):
        print_constant(name, +value, ["", "_LOW"], digits)
    print_constant("TWO_THIRDS", mp.mpf(2) / 3, ["", "_LOW"], digits)
    print_constant("LOG10_2", mp.ln2 / mp.ln10, ["_FIRST", "_SECOND"], digits)
    print_constant("PI", +mp.pi, ["_FIRST", "_SECOND", "_THIRD"], digits)
    width, count = (32, 8) if digits == FLOAT_DIGITS else (64, 20)
    words = [hex(int(mp.ldexp(inverse_pi(), width * i)) % 2**width) for i in range(count)]
    lines = (", ".join(words[i : i + 4]) for i in range(0, count, 4))
    print("#define INVERSE_PI_WORDS \\\n    " + ", \\\n    ".join(lines))
    print_polynomial("tan_denominator", "See tan_numerator", tangent_denominator(digits)[1:], digits)
    for series in plain_series(digits) + (approximate_series() if digits == FLOAT_DIGITS else []):
        print_series(series, digits)


def inverse_pi() -> Real:
    with mp.workprec(1400):
        return 1 / mp.pi


def main() -> None:
    print("/* The maths built-ins' constants and polynomials. Do not edit: scripts/fit_polynomials.py writes")
    print("   this. An error is that which the fit adds to a result, in about units of its last place. */")
    print("/* clang-format off */\n#if WIDE")
    print_type(DOUBLE_DIGITS)
    print("\n#else")
    print_type(FLOAT_DIGITS)
    print("#endif")


if __name__ == "__main__":
    main()
