"""Sums up Verilator's counts of lines, by folder: rtl_coverage.py COUNTS-FOLDER REPORT.

Verilator counts blocks, such as the arms of an `if`, each with the lines that it spans. A line is covered if
every block that spans it ran, in any instance. REPORT gets the lines that are not. Assertions are
left out, and so are arms that return.
"""

import sys
from collections import defaultdict
from functools import cache
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[2]
Line = tuple[Path, int]


class Block(NamedTuple):
    path: Path
    line: str
    column: str
    kind: str  # "block" for the body of a process or a function
    spans: str  # such as 109-111,117


@cache
def block_of(description: str) -> Block:
    fields = dict(field.split("\x02") for field in description.split("\x01")[1:])
    return Block(ROOT / fields["f"], fields["l"], fields["n"], fields["o"], fields.get("S", ""))


def read_blocks(folder: Path) -> dict[Block, bool]:
    """Whether each block ran, in any instance of any model."""
    ran: dict[Block, bool] = defaultdict(bool)
    for path in folder.glob("*.dat"):
        for record in path.read_text().split("\nC '")[1:]:
            description, _, count = record.rpartition("' ")
            ran[block_of(description)] |= count.strip() != "0"
    return ran


@cache
def lines_of_logic(path: Path) -> dict[int, str]:
    lines, in_assertions = {}, False
    for number, text in enumerate(path.read_text().splitlines(), 1):
        in_assertions = text == "`ifdef WEFT_ASSERT" or (in_assertions and text != "`endif")
        if not in_assertions:
            lines[number] = text.strip()
    return lines


def spanned_lines(block: Block) -> list[Line]:
    path = block.path
    if not any(path.is_relative_to(ROOT / folder) for folder in ("rtl", "board")):
        return []
    spans = [span.split("-") for span in block.spans.split(",") if span]
    numbers = [number for span in spans for number in range(int(span[0]), int(span[-1]) + 1)]
    logic = lines_of_logic(path)
    # Verilator puts an arm's counter after its statements, where a `return` never lets it count.
    if block.kind != "block" and any("return" in logic.get(number, "").split() for number in numbers):
        return []
    return [(path, number) for number in numbers if number in logic]


def main(counts: str, report: str) -> None:
    covered: dict[Line, bool] = defaultdict(lambda: True)
    for block, ran in read_blocks(Path(counts)).items():
        for line in spanned_lines(block):
            covered[line] &= ran
    if not covered:
        sys.exit(f"{counts} holds no counts of the RTL's lines")

    folders = defaultdict(list)
    with open(report, "w") as uncovered:
        for (path, number), ran in sorted(covered.items()):
            folders[str(path.parent.relative_to(ROOT))].append(ran)
            if not ran:
                print(f"{path.relative_to(ROOT)}:{number}: {lines_of_logic(path)[number]}", file=uncovered)
    for name, lines in [*folders.items(), ("all", list(covered.values()))]:
        print(f"{name:18} {sum(lines):5} of {len(lines):5} lines  {sum(lines) / len(lines):6.1%}")
    print(f"The lines that did not run are in {report}")


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(*sys.argv[1:])
