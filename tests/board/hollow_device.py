"""Plays weft_top's part on its bare ports: two AXI masters, a bank of registers and the interrupt line."""

import random
from collections import deque
from dataclasses import dataclass, field

import cocotb
from cocotb.triggers import Event, RisingEdge

LINE = 32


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
    """One AXI channel. Its signals are named by prefix, field and direction, such as host_aw, addr and _o."""

    def __init__(self, top, prefix, device):
        self.top, self.prefix, self.device = top, prefix, device
        self.active = False  # our half of the handshake

    def signal(self, name):
        return getattr(self.top, self.prefix + name)


class Sender(Channel):
    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.valid, self.ready = self.signal("valid_o"), self.signal("ready_i")
        self.valid.value = 0
        self.queue = deque()

    def step(self):
        if self.active and not self.ready.value:
            return
        sends = bool(self.queue) and not self.device.hesitates()
        if sends:
            for name, value in self.queue.popleft().items():
                self.signal(name + "_o").value = value
        if sends != self.active:
            self.valid.value = self.active = sends

    def reset(self):
        self.queue.clear()
        self.valid.value = self.active = False


class Receiver(Channel):
    """Its ready waits for valid, and it holds the other side to AXI's rule that an offer stands unchanged."""

    def __init__(self, top, prefix, fields, device, take):
        super().__init__(top, prefix, device)
        self.valid, self.ready = self.signal("valid_i"), self.signal("ready_o")
        self.fields = {name: self.signal(name + "_i") for name in fields.split()}
        self.take = take
        self.blocked = False
        self.reset()

    def step(self):
        offer = {name: int(field.value) for name, field in self.fields.items()} if self.valid.value else None
        assert self.standing in (None, offer), f"{self.prefix}: {self.standing} became {offer} before ready"
        if offer is None:
            return
        self.standing = None if self.active else offer
        if self.active:
            self.take(offer)
        self.ready.value = self.active = not self.blocked and not self.device.hesitates()

    def reset(self):
        self.ready.value = self.active = False
        self.standing = None


class Master:
    def __init__(self, top, name, device):
        self.aw, self.w, self.ar = (Sender(top, f"{name}_{channel}", device) for channel in ("aw", "w", "ar"))
        self.b = Receiver(top, f"{name}_b", "id resp", device, self.take_response)
        self.r = Receiver(top, f"{name}_r", "id data resp last", device, self.take_line)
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
        self.b, self.r = Sender(top, "bar_b", self), Sender(top, "bar_r", self)
        self.ar = Receiver(top, "bar_ar", "addr", self, self.take_read)
        self.aw = Receiver(top, "bar_aw", "addr", self, lambda offer: self.addresses.append(offer["addr"]))
        self.w = Receiver(top, "bar_w", "data", self, lambda offer: self.words.append(offer["data"]))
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
