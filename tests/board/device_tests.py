"""A whole card, with weft_top inside, driven as the driver would: packets in, records and interrupts out."""

import json
import os
import random
import struct
import subprocess
from types import SimpleNamespace

from cards import HERE, protocol
from cocotb.triggers import Timer
from host import BUFFER_ADDRESS, UNMAPPED_ADDRESS, Host, test

# The ring takes the buffer's first page.
RECORD_BYTES = 4 * protocol.RECORD_WORDS
STAGING = 0x1000
GLOBAL = protocol.ADDRESS_GLOBAL


class Driver:
    def __init__(self, host):
        self.host = host

    async def open(self):
        self.submitted = self.seen = 0
        self.host.buffer[:STAGING] = bytes(STAGING)
        self.host.on_interrupt = lambda: self.host.buffer[:STAGING]
        await self.host.bar.write_qword(protocol.REG_RING_LO, BUFFER_ADDRESS)
        await self.host.write(protocol.REG_MEMORY_PAGES, self.host.window.size // 4096)

    async def submit(self, engine, operation, body):
        header = len(body) | self.submitted % protocol.LIMIT_TAGS << protocol.HEADER_TAG
        header |= engine << protocol.HEADER_ENGINE | operation << protocol.HEADER_OP
        header |= protocol.MARK_PACKET << protocol.HEADER_MARK
        await self.host.bar.write_dwords(protocol.REG_FIFO, [header, self.submitted, 0, 0, *body])
        self.submitted += 1

    async def run(self, engine, operation, body):
        """Returns the packet's fault, from the ring as it was when the interrupt came."""
        await self.submit(engine, operation, body)
        ring = await self.host.interrupts.get()
        offset = self.seen % protocol.LIMIT_TAGS * RECORD_BYTES
        record = struct.unpack_from(f"<{protocol.RECORD_WORDS}I", ring, offset)
        assert (record[protocol.RECORD_SEQUENCE], record[protocol.RECORD_NUMBER]) == (
            self.seen,
            self.seen + 1,
        )
        self.seen += 1
        await self.host.write(protocol.REG_ACKNOWLEDGED, self.seen)
        return record[protocol.RECORD_STATUS] & 0xFF

    async def copy(self, sides, source, target, size):
        return await self.run(protocol.ENGINE_DMA, protocol.OP_COPY, copy_body(sides, source, target, size))

    async def upload(self, address, data, skew=0):
        staging = STAGING + skew
        self.host.buffer[staging : staging + len(data)] = data
        assert await self.copy(protocol.SIDE_SOURCE_HOST, BUFFER_ADDRESS + staging, address, len(data)) == 0

    async def download(self, address, size, skew=0):
        staging, before = STAGING + skew, self.host.buffer[:]
        assert await self.copy(protocol.SIDE_TARGET_HOST, address, BUFFER_ADDRESS + staging, size) == 0
        after = self.host.buffer[:]
        assert after[STAGING:staging] == before[STAGING:staging]
        assert after[staging + size :] == before[staging + size :]
        return after[staging : staging + size]


def words(prefix, count, **values):
    """A block of words, each named as in protocol.def."""
    block = [0] * count
    for name, value in values.items():
        index = getattr(protocol, f"{prefix}_{name}")
        value = value if isinstance(value, list) else [value]
        block[index : index + len(value)] = value
    return block


def copy_body(sides, source, target, size):
    halves = {"SOURCE_LO": source % 2**32, "SOURCE_HI": source >> 32, "TARGET_LO": target % 2**32}
    return words(
        "DMA", protocol.DMA_WORDS, FLAGS=sides, **halves, TARGET_HI=target >> 32, ROW_BYTES=size, ROWS=1
    )


def compile_kernel():
    compile_command = [os.environ["WEFT_PROGRAM"], "compile", HERE / "mix.cl", "-o", "mix.bin"]
    subprocess.run([*compile_command, "-cl-kernel-arg-info"], check=True)
    with open("mix.bin", "rb") as binary:
        return SimpleNamespace(
            **json.loads(subprocess.check_output(os.environ["DESCRIBE_KERNEL"], stdin=binary))
        )


def launch_body(kernel, program, stacks, group_size, groups, arguments):
    shape = {"LOCAL_SIZE": [group_size, 1, 1], "GROUP_COUNT": [groups, 1, 1], "WORK_DIM": 1}
    parameters = words("PARAM", kernel.parameter_words, **shape)
    for name, value in arguments.items():
        parameters[kernel.words[name]] = value
    code = {"PROGRAM_BASE": program, "PROGRAM_BYTES": len(kernel.image) // 2, "ENTRY": kernel.entry}
    memory = {
        "PRIVATE_BASE": stacks,
        "PRIVATE_BYTES": kernel.private_bytes,
        "LOCAL_BYTES": kernel.local_bytes,
    }
    limits = {"MAX_CYCLES_LO": 20000, "PARAMETER_WORDS": len(parameters)}
    window = words("WINDOW", protocol.WINDOW_WORDS, FIRST=GLOBAL, LIMIT=GLOBAL + 0x2000)
    return words("LAUNCH", protocol.LAUNCH_WORDS, **code, **memory, **limits) + parameters + window


async def start(dut, **settings):
    host = Host(dut)
    await host.boot(**settings)
    host.make_life_hard()
    driver = Driver(host)
    await driver.open()
    return host, driver


async def round_trip(driver, address, size, skews=(0, 0)):
    data, expected = random.randbytes(size), bytearray(driver.host.window[:])
    expected[address : address + size] = data
    await driver.upload(address, data, skews[0])
    assert driver.host.window[:] == expected
    assert await driver.download(address, size, skews[1]) == data


@test
async def enumerates(dut):
    host, _ = await start(dut)
    assert (host.card.class_code, host.card.bar_size[0]) == (protocol.PCI_CLASS, protocol.PCI_BAR_BYTES)
    assert await host.bar.read_dwords(protocol.REG_MAGIC, 2) == [protocol.ID_MAGIC, protocol.ID_PROTOCOL]
    await host.write(protocol.REG_SCRATCH, 0x12345678)
    assert await host.read(protocol.REG_SCRATCH) == 0x12345678

    # The device must be told the rate that the MMCM makes.
    assert await host.read(protocol.REG_CLOCK_KHZ) == round(1e9 / int(host.mmcm.period_ps.value))


@test
async def copies_at_odd_alignments(dut):
    host, driver = await start(dut, payload_bytes=128, read_bytes=256)
    for size in [1, 2, 3, 31, 33, 127, 257, 700, 4099]:
        # Each ends near or past a 4 KB boundary, on the host and in the window.
        address, *skews = (0x1000 - random.randint(1, min(size + 8, 0x1000)) for _ in range(3))
        await round_trip(driver, GLOBAL + address, size, skews)
    assert await host.take_errors() == 0


@test
async def runs_a_kernel(dut):
    kernel = compile_kernel()
    host, driver = await start(dut)
    count, factor = 42, 2654435761
    values = [random.getrandbits(32) for _ in range(count)]
    program, stacks = GLOBAL + 0x2000, GLOBAL + 0x4000
    buffers = {"input": GLOBAL + 0xFC0, "scaled": GLOBAL + 0x1200, "marks": GLOBAL + 0x1401, "total": GLOBAL}
    await driver.upload(program, bytes.fromhex(kernel.image))
    await driver.upload(buffers["input"], struct.pack(f"<{count}I", *values))
    await driver.upload(buffers["total"], bytes(4))
    marks = bytearray(await driver.download(buffers["marks"], 3 * count))
    marks[::3] = [value & 0xFF for value in values]
    scaled = [(value * factor + index) % 2**32 for index, value in enumerate(values)]

    # On the last unit, so that a card with several shows more than its first.
    engine = protocol.ENGINE_UNIT + await host.read(protocol.REG_UNITS) - 1
    body = launch_body(kernel, program, stacks, 6, count // 6, {**buffers, "factor": factor})
    assert await driver.run(engine, protocol.OP_LAUNCH, body) == protocol.FAULT_NONE

    assert await driver.download(buffers["scaled"], 4 * count) == struct.pack(f"<{count}I", *scaled)
    assert await driver.download(buffers["marks"], 3 * count) == marks
    assert await driver.download(buffers["total"], 4) == struct.pack("<I", sum(values) % 2**32)
    assert await host.take_errors() == 0


@test
async def survives_a_dma_fault(dut):
    host, driver = await start(dut)
    assert await driver.copy(protocol.SIDE_SOURCE_HOST, UNMAPPED_ADDRESS, GLOBAL, 2000) == protocol.FAULT_BUS
    assert await host.take_errors() == protocol.ERROR_UNSUPPORTED
    await round_trip(driver, GLOBAL + 5, 100)


@test
async def reports_that_bus_mastering_is_off(dut):
    host, driver = await start(dut)
    await host.card.clear_master()
    await driver.submit(protocol.ENGINE_DMA, protocol.OP_NOP, [])
    while not await host.read(protocol.REG_STATUS) & protocol.STATUS_RING_ERROR:
        await Timer(200, "ns")
    assert await host.take_errors() == protocol.ERROR_MASTER_OFF


@test
async def function_reset_stops_a_copy(dut):
    host, driver = await start(dut)
    await host.write(protocol.REG_SCRATCH, 7)
    await driver.submit(protocol.ENGINE_DMA, protocol.OP_COPY, copy_body(0, GLOBAL, GLOBAL + 0x4000, 0x4000))
    while not any(request.has_data() for request in host.root.requests):
        await Timer(100, "ns")
    assert await host.read(protocol.REG_BUSY_ENGINES) == 1 << protocol.ENGINE_DMA
    await host.reset_function()
    for register in (protocol.REG_SCRATCH, protocol.REG_BUSY_ENGINES, protocol.REG_PENDING_TAGS):
        assert await host.read(register) == 0
    await host.open()
    await driver.open()
    await round_trip(driver, GLOBAL + 5, 100)
