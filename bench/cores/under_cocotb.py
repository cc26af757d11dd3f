"""The peer of linked.c: drives the same core with cocotbext-axi, and prints its CPU seconds and cycles.

usage: under_cocotb.py SOURCE WORDS FOLDER
"""

# mypy: disable-error-code="import-not-found, import-untyped, untyped-decorator, unused-ignore"

import contextlib
import logging
import os
import struct
import sys
import time
import zlib
from pathlib import Path
from typing import Any

import cocotb
from cocotb.clock import Clock
from cocotb.runner import get_runner
from cocotb.triggers import ClockCycles
from cocotb.utils import get_sim_time
from cocotbext.axi import AxiRamRead, AxiReadBus, AxiStreamBus, AxiStreamSink, AxiStreamSource

BURST_WORDS = 16
PERIOD_STEPS = 2


def pack(words: list[int]) -> bytes:
    return struct.pack(f"<{len(words)}I", *(word % 2**32 for word in words))


def look_up_pins(core: Any) -> None:
    """Under Verilator 5.006, a pin that is found by listing the module is a copy, which cannot be driven."""
    for pin in Path(os.environ["SOURCE"]).read_text().partition(");")[0].replace(",", " ").split():
        if pin.startswith(("s_axi", "m_axi")):
            getattr(core, pin)
    core._discovered = True


@cocotb.test(timeout_time=10**9)
async def measure(core: Any) -> None:
    logging.disable(logging.INFO)
    noise = [i * 2654435761 for i in range(int(os.environ["WORDS"]))]
    bursts = len(noise) // BURST_WORDS
    clock, reset = core.clk, core.rst_n
    look_up_pins(core)
    source = AxiStreamSource(AxiStreamBus.from_prefix(core, "s_axis"), clock)
    sink = AxiStreamSink(AxiStreamBus.from_prefix(core, "m_axis"), clock)
    given, expected = pack(noise), pack([zlib.crc32(pack(noise))])
    if hasattr(core, "m_axi_araddr"):
        AxiRamRead(AxiReadBus.from_prefix(core, "m_axi"), clock, size=len(given)).write(0, given)
        firsts = [i * 7 % bursts * BURST_WORDS for i in range(bursts)]
        given = pack([4 * first for first in firsts])
        expected = pack([sum(noise[first : first + BURST_WORDS]) for first in firsts])
    cocotb.start_soon(Clock(clock, PERIOD_STEPS).start())
    reset.value = 0
    await ClockCycles(clock, 4)
    reset.value = 1

    start, first_step = time.process_time(), get_sim_time()
    await source.send(given)
    results = b""
    while len(results) < len(expected):
        results += bytes((await sink.recv()).tdata)
    seconds, cycles = time.process_time() - start, (get_sim_time() - first_step) // PERIOD_STEPS
    assert results == expected
    Path("figures").write_text(f"{seconds:.6f} {cycles}")


def main(source: Path, words: str, folder: Path) -> None:
    (folder / "figures").unlink(missing_ok=True)
    runner = get_runner("verilator")
    with contextlib.redirect_stdout(sys.stderr):
        runner.build(verilog_sources=[source], hdl_toplevel=source.stem, build_dir=folder, build_args=["-O3"])
        variables = {"SOURCE": str(source), "WORDS": words}
        runner.test(Path(__file__).stem, source.stem, build_dir=folder, extra_env=variables)
    print((folder / "figures").read_text())


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve(), sys.argv[2], Path(sys.argv[3]).resolve())
