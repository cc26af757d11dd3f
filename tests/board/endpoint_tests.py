"""The adapter and the endpoint, between a root complex and a stand-in for the device."""

import random

import cocotb
from cards import protocol
from cocotb.triggers import ClockCycles, Edge, RisingEdge, Timer
from cocotb.utils import get_sim_time
from cocotbext.pcie.core.tlp import CplStatus, Tlp, TlpAttr, TlpType
from cocotbext.pcie.xilinx.us.tlp import ErrorCode, Tlp_us
from hollow_device import LINE, HollowDevice
from host import ALL_ONES, BUFFER_ADDRESS, UNMAPPED_ADDRESS, WINDOW_ADDRESS, Host, find, test

BLOCK_LINES = 16  # a burst stays within such a block
ACROSS_4_GB = -WINDOW_ADDRESS % 2**32 - 0x400  # a global address just below the window's carry


async def start(dut, **settings):
    host = Host(dut)
    device = HollowDevice(find(dut, "u_shell.u_top"), host.mmcm.CLKOUT0)
    await host.boot(**settings)
    return host, device


def random_strobes(count):
    first, end = sorted(random.sample(range(count + 1), 2))
    whole_lines = sum((2**LINE - 1) << offset for offset in range(0, count, LINE) if random.random() < 0.7)
    holes = sum(1 << random.randrange(count) for _ in range(3))
    scattered = random.getrandbits(count if count == LINE else 8) << random.choice([0, count - 8])
    ragged = (2**count - 1) >> random.randrange(LINE // 2) & -1 << random.randrange(LINE // 2)
    return random.choice([-1, 0, 2**end - 2**first, whole_lines, ~holes, scattered, ragged, ragged])


def random_burst(block):
    lines = random.choice([1, 1, BLOCK_LINES, random.randint(2, BLOCK_LINES)])
    return (block * BLOCK_LINES + random.randint(0, BLOCK_LINES - lines)) * LINE, lines


async def exercise(master, bus_base, memory, first, rounds):
    """Writes at random to a block, and reads it back as soon as the write is acknowledged."""
    block = first // (BLOCK_LINES * LINE)
    expected = bytearray(memory[:])
    for _ in range(rounds):
        offset, lines = random_burst(block)
        data, strobes = random.randbytes(lines * LINE), random_strobes(lines * LINE)
        for index, byte in enumerate(data):
            if strobes >> index & 1:
                expected[offset + index] = byte
        assert await master.write(bus_base + offset, data, strobes).succeeds()
        offset, lines = random_burst(block)
        burst = master.read(bus_base + offset, lines)
        assert await burst.succeeds()
        assert burst.data == expected[offset : offset + lines * LINE]
        whole = slice(first, first + BLOCK_LINES * LINE)
        assert memory[whole] == expected[whole]


async def exercise_both_masters(host, device, rounds):
    tasks = []
    for offset in range(0, 0x800, BLOCK_LINES * LINE):
        tasks.append(exercise(device.host, BUFFER_ADDRESS, host.buffer, 0xC00 + offset, rounds))
        tasks.append(exercise(device.memory, 0, host.window, ACROSS_4_GB + offset, rounds))
    for task in [cocotb.start_soon(task) for task in tasks]:
        await task
    assert await host.take_errors() == 0


async def assert_works(host, device):
    await exercise_both_masters(host, device, rounds=1)


@test
async def registers(dut):
    host, device = await start(dut, payload_bytes=512, read_bytes=1024)
    host.make_life_hard()
    device.stall_rate = 0.5
    assert await host.read(protocol.CARD_MAGIC) == protocol.ENDPOINT_MAGIC
    assert await host.read(protocol.CARD_MEMORY) == protocol.MEMORY_WINDOW
    assert await host.bar.read_dwords(protocol.CARD_PAYLOAD_BYTES, 2) == [512, 1024]
    assert await host.bar.read_qword(protocol.CARD_WINDOW_LO) == WINDOW_ADDRESS
    assert not device.written

    # A write-combining host merges words into long writes, which end anywhere in a beat.
    expected = []
    for count in [1, 2, 4, 5, 12, 13, 29, 64]:
        words = [random.getrandbits(32) for _ in range(count)]
        await host.bar.write_dwords(protocol.REG_FIFO + 4, words)
        expected += [(protocol.REG_FIFO + 4 + 4 * index, word) for index, word in enumerate(words)]
    stored = words[0].to_bytes(4, "little") + words[1].to_bytes(4, "little")
    for first, end in [(0, 4), (0, 8), (1, 2), (2, 4), (3, 5), (1, 7), (0, 0)]:
        assert await host.bar.read(protocol.REG_FIFO + 4 + first, end - first) == stored[first:end]
    assert device.written == expected
    assert await host.take_errors() == 0


@test
async def bad_accesses(dut):
    host, device = await start(dut)
    await host.bar.write_word(protocol.REG_SCRATCH, 1)
    assert await host.take_errors() == protocol.ERROR_BAD_ACCESS
    assert not device.written

    request = Tlp()
    request.fmt_type, request.attr = TlpType.MEM_READ, TlpAttr.RO | TlpAttr.NS
    request.set_addr_be(host.card.bar_addr[0], 12)
    (completion,) = await host.root.perform_nonposted_operation(request)
    assert (completion.status, completion.attr) == (CplStatus.CA, request.attr)
    assert await host.take_errors() == protocol.ERROR_BAD_ACCESS
    assert await host.take_errors() == 0


@test
async def accesses_of_no_bytes_have_no_effect(dut):
    host, device = await start(dut)
    device.ar.blocked = True  # a read that reached the device would be reported
    for register in (protocol.REG_FIFO, protocol.CARD_WINDOW_LO):
        await host.bar.write(register, b"")
        assert await host.bar.read(register, 0) == b""
    assert await host.bar.read_qword(protocol.CARD_WINDOW_LO) == WINDOW_ADDRESS
    assert await host.take_errors() == 0
    assert not device.written


@test
async def writes_pass_a_reply_that_cannot_leave(dut):
    host, device = await start(dut)
    await host.write(protocol.REG_SCRATCH, 7)
    host.model.cc_sink.pause = True
    read = cocotb.start_soon(host.read(protocol.REG_SCRATCH))
    await Timer(500, "ns")
    await host.write(protocol.REG_SCRATCH, 8)
    await Timer(500, "ns")
    assert device.registers[protocol.REG_SCRATCH] == 8 and not read.done()
    host.model.cc_sink.pause = False
    assert await read == 7


@test
async def bursts_with_least_sizes_and_stalls(dut):
    host, device = await start(dut, payload_bytes=128, read_bytes=128)
    host.make_life_hard()
    device.stall_rate = 0.3
    await exercise_both_masters(host, device, rounds=10)
    assert host.root.overtakes > 0


@test
async def bursts_with_large_sizes_and_a_fast_device(dut):
    host, device = await start(dut, device_period_ps=4100)
    await exercise_both_masters(host, device, rounds=10)
    assert {request.has_data() for request in host.root.requests if request.length == 64} == {False, True}


@test
async def writes_go_on_while_reads_use_every_tag(dut):
    host, device = await start(dut)
    host.make_life_hard()
    device.memory.r.blocked = True
    reads = [device.memory.read(block * 512, BLOCK_LINES) for block in range(24)]
    await Timer(1, "us")
    writes = [device.host.write(BUFFER_ADDRESS + line * LINE, bytes(LINE)) for line in range(70)]
    assert all([await burst.succeeds() for burst in writes])
    device.memory.r.blocked = False
    assert all([await burst.succeeds() for burst in reads])
    assert b"".join(burst.data for burst in reads) == host.window[: 24 * 512]
    assert host.buffer[: 70 * LINE] == bytes(70 * LINE)


@test
async def interrupt_follows_its_data(dut):
    host, device = await start(dut)
    host.on_interrupt = lambda: host.buffer[:512]
    for _ in range(2):
        data = random.randbytes(512)
        host.model.rq_sink.pause = True  # the block sends MSIs past its queue of requests
        burst = device.host.write(BUFFER_ADDRESS, data)
        await Timer(500, "ns")
        assert not burst.done.is_set()
        host.model.rq_sink.pause = False
        assert await burst.succeeds()
        device.top.irq_o.value = 0
        await RisingEdge(host.mmcm.CLKOUT0)
        device.top.irq_o.value = 1
        assert await host.interrupts.get() == data
    await Timer(500, "ns")
    assert host.interrupts.empty()


@test
async def interrupt_waits_until_allowed(dut):
    host, device = await start(dut)
    await host.card.msi_set_enable(False)
    device.top.irq_o.value = 1
    await Timer(500, "ns")
    assert host.interrupts.empty()
    await host.card.msi_set_enable(True)
    await host.interrupts.get()


@test
async def failed_interrupt_is_sent_again(dut):
    host, device = await start(dut)
    block, model = host.block, host.model
    model.cfg_interrupt_msi_int = model.cfg_interrupt_msi_fail = None  # the model never fails
    device.top.irq_o.value = 1
    await Edge(block.cfg_interrupt_msi_int)
    await ClockCycles(block.user_clk, 5)
    model.cfg_interrupt_msi_int = block.cfg_interrupt_msi_int
    block.cfg_interrupt_msi_fail.value = 1
    await RisingEdge(block.user_clk)
    block.cfg_interrupt_msi_fail.value = 0
    await host.interrupts.get()


@test
async def discontinued_packets_are_not_believed(dut):
    host, device = await start(dut)

    def discontinue_next(source):
        async def send(frame):
            del source.send
            frame.discontinue = True
            await source.send(frame)

        source.send = send

    discontinue_next(host.model.rc_source)
    assert not await device.host.read(BUFFER_ADDRESS, 2).succeeds()
    assert await host.take_errors() == protocol.ERROR_BAD_COMPLETION
    assert await host.read(protocol.CARD_ERRORS) == 0  # and no write is still on its way
    discontinue_next(host.model.cq_source)
    await host.write(protocol.REG_SCRATCH, 7)
    assert await host.read(protocol.REG_SCRATCH) == 0
    assert await host.take_errors() == protocol.ERROR_BAD_ACCESS


@test
async def failed_reads_name_their_cause(dut):
    host, device = await start(dut)
    host.root.split_on_all_rcb = True

    def poison_first(completion):
        completion.ep = completion.byte_count == 256
        return completion

    def abort_second(completion):
        if completion.byte_count == 192:
            return Tlp.create_ca_completion_for_tlp(completion, completion.completer_id)
        return completion if completion.byte_count == 256 else None

    for address, alter, error in [
        (BUFFER_ADDRESS, poison_first, protocol.ERROR_BAD_COMPLETION),
        (BUFFER_ADDRESS, abort_second, protocol.ERROR_ABORTED),
        (UNMAPPED_ADDRESS, lambda completion: completion, protocol.ERROR_UNSUPPORTED),
    ]:
        host.root.alter = alter
        assert not await device.host.read(address, BLOCK_LINES).succeeds()
        assert await host.take_errors() == error
    await assert_works(host, device)


@test
async def lost_completions_time_out(dut):
    host, device = await start(dut)
    host.root.holds = True

    # First the block gives up, which the model never does by itself.
    burst = device.host.read(BUFFER_ADDRESS, 1)
    await Timer(500, "ns")
    notice = Tlp_us(host.root.held[host.root.requests[-1].tag][0])
    notice.fmt_type, notice.error_code = TlpType.CPL, ErrorCode.TIMEOUT
    notice.set_data(b"")
    host.model.rc_queue.put_nowait(notice)
    notified = get_sim_time("ns")
    assert not await burst.succeeds()
    assert get_sim_time("ns") - notified < 500
    assert await host.take_errors() == protocol.ERROR_TIMEOUT

    # Then it says nothing, and the endpoint's own timer ends the read.
    assert not await device.memory.read(0, BLOCK_LINES).succeeds()
    assert await host.take_errors() == protocol.ERROR_TIMEOUT

    host.root.holds = False
    await Timer(1, "us")
    assert await host.take_errors() == protocol.ERROR_BAD_COMPLETION
    await assert_works(host, device)


@test
async def refused_requests_never_reach_the_link(dut):
    host, device = await start(dut)

    async def assert_refused(master, address, error):
        assert not await master.write(address, bytes(512), 2**400 - 8).succeeds()
        assert not await master.read(address, BLOCK_LINES).succeeds()
        assert await host.take_errors() == error
        assert not host.root.requests

    await host.bar.write_qword(protocol.CARD_WINDOW_LO, 0)
    await host.take_errors()
    await assert_refused(device.memory, 0x1000, protocol.ERROR_WINDOW_CLOSED)
    await host.card.clear_master()
    await assert_refused(device.host, BUFFER_ADDRESS, protocol.ERROR_MASTER_OFF)
    await host.open()
    await assert_works(host, device)


@test
async def bus_mastering_goes_off_under_a_write(dut):
    host, device = await start(dut)
    host.model.rq_sink.pause = True
    burst = device.host.write(BUFFER_ADDRESS, bytes(512))
    await Timer(500, "ns")
    await host.card.clear_master()
    host.model.rq_sink.pause = False
    assert not await burst.succeeds()
    assert await host.take_errors() == protocol.ERROR_MASTER_OFF
    await host.open()
    await assert_works(host, device)


@test
async def function_reset_under_load(dut):
    host, device = await start(dut)
    host.make_life_hard()
    for _ in range(3):
        await host.write(protocol.REG_SCRATCH, 7)
        for block in range(8):
            device.memory.read(block * 512, BLOCK_LINES)
            device.host.write(BUFFER_ADDRESS + 0x2000 + block * 512, bytes(512))
        await ClockCycles(host.block.user_clk, random.randrange(20, 100))
        await host.reset_function()
        assert await host.read(protocol.REG_SCRATCH) == 0
        assert await host.bar.read_qword(protocol.CARD_WINDOW_LO) == 0
        await host.open()
    await assert_works(host, device)


@test
async def silent_device_never_stalls_the_host(dut):
    host, device = await start(dut)
    await host.bar.write_dwords(0, [10, 11])
    device.ar.blocked = True
    assert await host.read(0) == ALL_ONES
    next_read = cocotb.start_soon(host.read(4))
    await Timer(200, "ns")
    device.ar.blocked = False
    assert await next_read == ALL_ONES, "the late answer must not be taken for this one"
    await Timer(200, "ns")
    assert await host.read(4) == 11
    assert await host.take_errors() == protocol.ERROR_DEVICE_SILENT

    host.stop_device_clock()
    await host.bar.write_dwords(protocol.REG_FIFO, range(40))
    assert await host.read(4) == ALL_ONES
    assert await host.read(protocol.CARD_MAGIC) == protocol.ENDPOINT_MAGIC
    assert await host.take_errors() == protocol.ERROR_DEVICE_SILENT
    await host.reset_function()

    host.start_device_clock()
    await Timer(200, "ns")
    assert await host.read(4) == 0, "a device that has lost its clock must be reset"
    await host.open()
    await assert_works(host, device)
