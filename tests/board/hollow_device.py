"""Plays weft_top's part on its bare ports: two AXI masters, a bank of registers and the interrupt line."""

import random
import re
from collections import deque
from dataclasses import dataclass, field

import cocotb
from cards import BOARD
from cocotb.triggers import Event, RisingEdge

LINE = 32
PACKAGE = (BOARD.parent / "rtl/common/weft_axi_pkg.sv").read_text()
STRUCTS = {name: body for body, name in re.findall(r"struct packed \{(.*?)\} (\w+);", PACKAGE, re.DOTALL)}
TYPE_BITS = {"logic": 1, "word_t": 32, "strobe_t": LINE, "line_t": 8 * LINE}


def fields_of(struct, prefix=""):
    """Names and widths, from the highest bit down. The field aw.addr is called awaddr, as in AXI."""
    for kind, high, names in re.findall(r"(\w+) +(?:\[(\d+):0\])? *([\w, ]+);", STRUCTS[struct]):
        for name in names.split(", "):
            if kind in STRUCTS:
                yield from fields_of(kind, name)
            else:
                yield prefix + name, int(high) + 1 if high else TYPE_BITS[kind]


class Port:
    """A port whose type is a struct, which the simulator shows as one vector."""

    def __init__(self, signal, struct):
        self.signal, self.driven, self.places = signal, 0, {}
        low = len(signal)
        for name, bits in fields_of(struct):
            low -= bits
            self.places[name] = low, 2**bits - 1
        assert low == 0

    def __getitem__(self, name):
        low, mask = self.places[name]
        return int(self.signal.value) >> low & mask

    def __setitem__(self, name, value):
        low, mask = self.places[name]
        self.signal.value = self.driven = self.driven & ~(mask << low) | value << low


class Bus:
    def __init__(self, top, name, driven, seen):
        self.name = name
        self.ours = Port(getattr(top, f"{name}_o"), driven)
        self.theirs = Port(getattr(top, f"{name}_i"), seen)


@dataclass
class Burst:
    address: int
    lines: int
    data: bytearray = field(default_factory=bytearray)
    failed: bool = False
    done: Event = field(default_factory=Event)

    async def succeeds(self):
        await self.done.wait()
        return not self.failed


class Channel:
    """One AXI channel, such as aw, whose name begins the names of its fields."""

    def __init__(self, bus, name, device):
        self.bus, self.name, self.device = bus, name, device
        self.active = False  # our half of the handshake


class Sender(Channel):
    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.queue = deque()
        self.reset()

    def step(self):
        if self.active and not self.bus.theirs[self.name + "ready"]:
            return
        sends = bool(self.queue) and not self.device.hesitates()
        if sends:
            for name, value in self.queue.popleft().items():
                self.bus.ours[self.name + name] = value
        if sends != self.active:
            self.bus.ours[self.name + "valid"] = self.active = sends

    def reset(self):
        self.queue.clear()
        self.bus.ours[self.name + "valid"] = self.active = False


class Receiver(Channel):
    """Its ready waits for valid, and it holds the other side to AXI's rule that an offer stands unchanged."""

    def __init__(self, bus, name, fields, device, take):
        super().__init__(bus, name, device)
        self.fields, self.take = fields.split(), take
        self.blocked = False
        self.reset()

    def step(self):
        theirs = self.bus.theirs
        offer = (
            {name: theirs[self.name + name] for name in self.fields} if theirs[self.name + "valid"] else None
        )
        assert self.standing in (None, offer), (
            f"{self.bus.name} {self.name}: {self.standing} became {offer} before ready"
        )
        if offer is None:
            return
        self.standing = None if self.active else offer
        if self.active:
            self.take(offer)
        self.bus.ours[self.name + "ready"] = self.active = not self.blocked and not self.device.hesitates()

    def reset(self):
        self.bus.ours[self.name + "ready"] = self.active = False
        self.standing = None


class Master:
    def __init__(self, top, name, device):
        bus = Bus(top, name, "axi_request_t", "axi_response_t")
        self.aw, self.w, self.ar = (Sender(bus, channel, device) for channel in ("aw", "w", "ar"))
        self.b = Receiver(bus, "b", "id resp", device, self.take_response)
        self.r = Receiver(bus, "r", "id data resp last", device, self.take_line)
        self.channels = [self.aw, self.w, self.ar, self.b, self.r]
        self.writes, self.reads = (deque(), deque()), (deque(), deque())  # for each id

    def start(self, channel, open_bursts, address, lines):
        burst, burst_id = Burst(address, lines), random.getrandbits(1)
        open_bursts[burst_id].append(burst)
        channel.queue.append({"id": burst_id, "addr": address, "len": lines - 1})
        return burst

    def read(self, address, lines):
        return self.start(self.ar, self.reads, address, lines)

    def write(self, address, data, strobes=-1):
        """`strobes` has a bit for each byte of `data`."""
        for offset in range(0, len(data), LINE):
            line = int.from_bytes(data[offset : offset + LINE], "little")
            self.w.queue.append(
                {"data": line, "strb": strobes >> offset & 0xFFFFFFFF, "last": offset + LINE == len(data)}
            )
        return self.start(self.aw, self.writes, address, len(data) // LINE)

    def take_response(self, offer):
        burst = self.writes[offer["id"]].popleft()
        burst.failed = offer["resp"] != 0
        burst.done.set()

    def take_line(self, offer):
        bursts = self.reads[offer["id"]]
        burst = bursts[0]
        burst.data += offer["data"].to_bytes(LINE, "little")
        burst.failed |= offer["resp"] != 0
        assert offer["last"] == (len(burst.data) == burst.lines * LINE)
        if offer["last"]:
            bursts.popleft().done.set()

    def reset(self):
        for bursts in self.writes + self.reads:
            bursts.clear()


class HollowDevice:
    def __init__(self, top, clock):
        self.top = top
        self.stall_rate = 0
        self.host, self.memory = Master(top, "host", self), Master(top, "mem", self)
        self.registers, self.written = {}, []
        self.addresses, self.words = deque(), deque()
        bar = Bus(top, "bar", "lite_response_t", "lite_request_t")
        self.b, self.r = Sender(bar, "b", self), Sender(bar, "r", self)
        self.ar = Receiver(bar, "ar", "addr", self, self.take_read)
        self.aw = Receiver(bar, "aw", "addr", self, lambda offer: self.addresses.append(offer["addr"]))
        self.w = Receiver(bar, "w", "data", self, lambda offer: self.words.append(offer["data"]))
        self.channels = [self.aw, self.w, self.ar, self.b, self.r, *self.host.channels, *self.memory.channels]
        top.irq_o.value = 0
        cocotb.start_soon(self.run(RisingEdge(clock)))

    def hesitates(self):
        return random.random() < self.stall_rate

    def take_read(self, offer):
        self.r.queue.append({"data": self.registers.get(offer["addr"], 0)})

    async def run(self, edge):
        while not self.top.rst_i.value:
            await edge
        while True:
            await edge
            if self.top.rst_i.value:
                for part in [*self.channels, self.host, self.memory]:
                    part.reset()
                for state in (self.registers, self.addresses, self.words):
                    state.clear()
                continue
            for channel in self.channels:
                channel.step()
            if self.addresses and self.words:
                self.written.append((self.addresses.popleft(), self.words.popleft()))
                self.registers.update(self.written[-1:])
                self.b.queue.append({})
