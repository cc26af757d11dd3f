"""Holds the C and C++ sources to the layers that docs/architecture.md lists.

usage: layers.py CHECKOUT BUILD-FOLDER

A module is a source file with its header. It depends on the modules whose headers it includes, and on
those whose symbols its object file needs, which an include does not show if one header serves many files.
"""

import graphlib
import json
import re
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

PAGE = Path("docs/architecture.md")
SUFFIXES = (".c", ".h", ".cpp", ".def", ".cl")
# These stand on the product as users' programs do, and nothing in the product may use them.
OUTSIDE = ("bench", "examples", "hls-kernels", "tests")


class Use(NamedTuple):
    user: Path
    used: Path
    how: str


def read_layers(root: Path) -> list[Path]:
    """The folders in the page's table of layers, from the lowest up."""
    section = (root / PAGE).read_text().partition("\n## Layers\n")[2].partition("\n## ")[0]
    return [Path(name) for name in reversed(re.findall(r"^\| `([^`]+)/` \|", section, re.MULTILINE))]


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def product_files(root: Path) -> set[Path]:
    names = output_of("git", "-C", root, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
    files = (Path(name) for name in names.split("\0") if name.endswith(SUFFIXES))
    return {file for file in files if file.parts[0] not in OUTSIDE and (root / file).exists()}


def includes(root: Path, files: set[Path]) -> Iterator[Use]:
    for file in files:
        for name in re.findall(r'^\s*#\s*include "([^"]+)"', (root / file).read_text(), re.MULTILINE):
            for used in (file.parent / name, Path(name)):
                if (root / used).is_file():
                    yield Use(file, (root / used).resolve().relative_to(root), f"includes {name}")
                    break


def calls(root: Path, build: Path, files: set[Path]) -> Iterator[Use]:
    definers: defaultdict[str, set[Path]] = defaultdict(set)
    needs: set[tuple[Path, str]] = set()
    for entry in json.loads((build / "compile_commands.json").read_text()):
        source = Path(entry["file"])
        if not source.is_relative_to(root) or (file := source.relative_to(root)) not in files:
            continue
        built = Path(entry["directory"], re.findall(r' -o "?(.+?\.o)"? ', entry["command"])[0])
        if not built.exists():
            continue
        for line in output_of("nm", "--extern-only", "--portability", built).splitlines():
            symbol, kind = line.split()[:2]
            if kind == "U":
                needs.add((file, symbol))
            elif kind in "BDRT":
                definers[symbol].add(file)
    if not needs:
        sys.exit(f"{build} holds no object file of {root}")
    for file, symbol in needs:
        # Separate programs may each define a name, and a file then means the nearest.
        nearest = sorted(definers[symbol], key=lambda used: -len(set(used.parents) & set(file.parents)))
        for used in nearest[:1]:
            yield Use(file, used, f"uses {symbol}")


def misplaced(layers: list[Path], files: set[Path], uses: list[Use]) -> Iterator[str]:
    folders = {file.parent for file in files}
    for folder in sorted(folders - set(layers)):
        yield f"{folder}/ is not among the layers in {PAGE}"
    for folder in sorted(set(layers) - folders):
        yield f"{PAGE} lists {folder}/, which holds no source"
    height = {folder: index for index, folder in enumerate(layers)}
    for user, used, how in uses:
        if used.parts[0] in OUTSIDE or height.get(used.parent, 0) > height.get(user.parent, len(layers)):
            yield f"{user} {how}, but {used.parent}/ is above {user.parent}/"


def cycles(uses: list[Use]) -> Iterator[str]:
    """Reports each cycle, and then leaves out one of its edges to find the next."""
    graph: defaultdict[Path, dict[Path, Use]] = defaultdict(dict)
    for use in uses:
        user, used = use.user.with_suffix(""), use.used.with_suffix("")
        if user != used:
            graph[user][used] = use
    while True:
        try:
            graphlib.TopologicalSorter(graph).prepare()
            return
        except graphlib.CycleError as error:
            ring = error.args[1][::-1]
        edges = [graph[user][used] for user, used in zip(ring, ring[1:], strict=False)]
        yield "these form a cycle:" + "".join(f"\n    {use.user} {use.how}" for use in edges)
        del graph[ring[0]][ring[1]]


def main(root: Path, build: Path) -> int:
    files = product_files(root)
    uses = sorted({*includes(root, files), *calls(root, build, files)})
    faults = [*misplaced(read_layers(root), files, uses), *cycles(uses)]
    for fault in faults:
        print(fault, file=sys.stderr)
    return 1 if faults else 0


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    sys.exit(main(Path(sys.argv[1]).resolve(), Path(sys.argv[2]).resolve()))
