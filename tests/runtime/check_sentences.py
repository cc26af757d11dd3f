"""Fails if the runtime's source names an OpenCL error code that no sentence goes with.

usage: check_sentences.py RUNTIME-FOLDER CL-HEADER

A code may stand in a statement that gives a sentence, in a comparison, or in a constant table.
"""

import re
import sys
from pathlib import Path

COMMENT_OR_STRING = re.compile(r'/\*.*?\*/|"(?:\\.|[^"\\])*"', re.DOTALL)
TABLE = re.compile(r"static const [^=()]*= \{.*?\};", re.DOTALL)
GIVES_SENTENCE = re.compile(r"\b(WEFT_REFUSAL|WEFT_REFUSE_IF|WEFT_REQUIRE_AS|weft_context_refuse|LACKING)\(")


def is_inside_refusal(before):
    for call in GIVES_SENTENCE.finditer(before):
        depth = 1
        for letter in before[call.end() :]:
            depth += depth and (letter == "(") - (letter == ")")
        if depth:
            return True
    return False


def bare_codes(source, codes):
    for pattern in (COMMENT_OR_STRING, TABLE):
        source = pattern.sub(lambda match: "\n" * match[0].count("\n"), source)
    for name in re.finditer(r"\bCL_\w+", source):
        before = source[: name.start()].rpartition(";")[2]
        if name[0] in codes and not re.search(r"[=!]=\s*$", before) and not is_inside_refusal(before):
            yield source.count("\n", 0, name.start()) + 1, name[0]


def main(folder, header):
    errors = Path(header).read_text().partition("/* Error Codes */")[2].partition("/* cl_bool */")[0]
    codes = set(re.findall(r"#define (CL_\w+) +-\d", errors))
    assert list(bare_codes('WEFT_REFUSAL(CL_INVALID_VALUE, "a") ?\n CL_INVALID_EVENT : 0;', codes)) == [
        (2, "CL_INVALID_EVENT")
    ]
    files = sorted(Path(folder).rglob("*.[ch]"))
    assert files
    faults = [
        f"{file}:{line}: {code} has no sentence; use WEFT_REFUSE_IF or WEFT_REFUSAL"
        for file in files
        for line, code in bare_codes(file.read_text(), codes)
    ]
    sys.exit("\n".join(faults) or None)


main(*sys.argv[1:])
