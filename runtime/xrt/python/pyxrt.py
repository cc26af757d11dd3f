"""XRT's Python API, over the functions of weft_xrt.h. Its names are pyxrt's own."""

from __future__ import annotations

import ctypes
import enum
import os
import struct
import uuid as _uuid
import weakref
from collections.abc import Callable
from ctypes import c_bool, c_char, c_char_p, c_int, c_int32, c_size_t, c_uint32, c_uint64, c_void_p
from pathlib import Path
from typing import Any, NoReturn, TypeVar

_library = ctypes.CDLL(str(Path(__file__).resolve().parent.parent / "lib" / "libxrt_coreutil.so"))
_library.weft_xrt_error.restype = c_char_p

XCL_BO_FLAGS_NONE = 0
_Result = TypeVar("_Result")


class xclBOSyncDirection(enum.IntEnum):
    XCL_BO_SYNC_BO_TO_DEVICE = 0
    XCL_BO_SYNC_BO_FROM_DEVICE = 1
    XCL_BO_SYNC_BO_GMIO_TO_AIE = 2
    XCL_BO_SYNC_BO_AIE_TO_GMIO = 3


class ert_cmd_state(enum.IntEnum):
    ERT_CMD_STATE_NEW = 1
    ERT_CMD_STATE_QUEUED = 2
    ERT_CMD_STATE_RUNNING = 3
    ERT_CMD_STATE_COMPLETED = 4
    ERT_CMD_STATE_ERROR = 5
    ERT_CMD_STATE_ABORT = 6
    ERT_CMD_STATE_SUBMITTED = 7
    ERT_CMD_STATE_TIMEOUT = 8
    ERT_CMD_STATE_NORESPONSE = 9


class xrt_info_device(enum.IntEnum):
    bdf, interface_uuid, kdma, max_clock_frequency_mhz, m2m, name, nodma, offline = range(8)  # type: ignore[assignment]
    electrical, thermal, mechanical, memory, platform, pcie_info, host, dynamic_regions, vmr = range(8, 17)


class xrt_msg_level(enum.IntEnum):
    emergency, alert, critical, error, warning, notice, info, debug = range(8)


def _struct(**fields: Any) -> Any:
    return type("Struct", (ctypes.Structure,), {"_fields_": list(fields.items())})


_DeviceInfo = _struct(name=c_char_p, bdf=c_char * 20, clock_mhz=c_uint32, is_offline=c_bool)
_XclbinInfo = _struct(
    uuid=ctypes.c_ubyte * 16, file=c_void_p, size=c_size_t, kernels=c_uint32, units=c_uint32, banks=c_uint32
)
_UnitInfo = _struct(
    kernel=c_char_p, instance=c_char_p, arguments=c_uint32, control=c_uint32, base=c_uint64, size=c_uint64
)
_ArgumentInfo = _struct(
    name=c_char_p, type=c_char_p, port=c_char_p, kind=c_uint32, size=c_uint32, offset=c_uint32, bank=c_int32
)
_BankInfo = _struct(tag=c_char_p, type=c_uint32, is_used=c_bool, size=c_uint64)
_BoInfo = _struct(size=c_size_t, flags=c_uint32, bank=c_uint32)
_Value = _struct(bo=c_void_p, data=c_char_p, size=c_size_t)
_Start = _struct(restarts=c_bool, iterations=c_uint32, after=c_void_p)


def _error() -> str:
    return str(_library.weft_xrt_error().decode(errors="replace"))


def _call(function: str, *arguments: object) -> None:
    if getattr(_library, "weft_xrt_" + function)(*arguments):
        raise RuntimeError(_error())


def _get(kind: Callable[[], _Result], function: str, *arguments: object) -> _Result:
    """Calls a function whose last parameter is its result."""
    result: Any = kind()
    _call(function, *arguments, ctypes.byref(result))
    return result  # type: ignore[no-any-return]


def __getattr__(name: str) -> NoReturn:
    raise AttributeError(f"Weft does not support pyxrt.{name}")


class _Lacking:
    def __getattr__(self, name: str) -> NoReturn:
        raise AttributeError(f"Weft does not support pyxrt.{type(self).__name__}.{name}")


class _Handle(_Lacking):
    _handle = c_void_p()

    def _make(self, function: str, *arguments: object) -> None:
        self._handle = _get(c_void_p, function, *arguments)
        if self._handle:
            weakref.finalize(self, _library.weft_xrt_release, self._handle).atexit = False


def enumerate_devices() -> int:
    return int(_library.weft_xrt_device_count())


def log_message(level: xrt_msg_level, tag: str, text: str) -> None:
    _library.weft_xrt_log(int(level), tag.encode(), text.encode())


class uuid:
    def __init__(self, value: str | bytes = bytes(16)) -> None:
        self._bytes = value if isinstance(value, bytes) else _uuid.UUID(value).bytes

    def to_string(self) -> str:
        return str(_uuid.UUID(bytes=self._bytes))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, uuid) and self._bytes == other._bytes

    def __hash__(self) -> int:
        return hash(self._bytes)


class xclbin(_Handle):
    class xclbinip(_Lacking):
        def __init__(self, unit: Any) -> None:
            self._name = f"{unit.kernel.decode()}:{unit.instance.decode()}"

        def get_name(self) -> str:
            return self._name

    class xclbinkernel(_Lacking):
        def __init__(self, unit: Any) -> None:
            self._name, self._arguments = str(unit.kernel.decode()), int(unit.arguments)

        def get_name(self) -> str:
            return self._name

        def get_num_args(self) -> int:
            return self._arguments

    class xclbinmem(_Lacking):
        def __init__(self, index: int, bank: Any) -> None:
            self._index, self._tag, self._bank = index, str(bank.tag.decode()), bank

        def get_tag(self) -> str:
            return self._tag

        def get_base_address(self) -> int:
            return 0

        def get_size_kb(self) -> int:
            return int(self._bank.size) // 1024

        def get_used(self) -> bool:
            return bool(self._bank.is_used)

        def get_index(self) -> int:
            return self._index

    def __init__(self, path: str | os.PathLike[str] | None = None) -> None:
        if path is not None:
            self._make("xclbin_read", os.fsencode(path))

    def _info(self) -> Any:
        return _get(_XclbinInfo, "xclbin_query", self._handle)

    def _units(self) -> list[Any]:
        return [_get(_UnitInfo, "xclbin_unit", self._handle, i) for i in range(self._info().units)]

    def get_ips(self) -> list[xclbin.xclbinip]:
        return [xclbin.xclbinip(unit) for unit in self._units()]

    def get_kernels(self) -> list[xclbin.xclbinkernel]:
        return [xclbin.xclbinkernel(unit) for unit in {unit.kernel: unit for unit in self._units()}.values()]

    def get_mems(self) -> list[xclbin.xclbinmem]:
        banks = range(self._info().banks)
        return [xclbin.xclbinmem(i, _get(_BankInfo, "xclbin_bank", self._handle, i)) for i in banks]

    def get_xsa_name(self) -> str:
        return "weft"

    def get_uuid(self) -> uuid:
        return uuid(bytes(self._info().uuid)) if self._handle else uuid()


def _as_xclbin(source: xclbin | str | os.PathLike[str]) -> xclbin:
    return source if isinstance(source, xclbin) else xclbin(source)


class device(_Lacking):
    _handle = c_void_p()

    def __init__(self, which: int | str | None = None) -> None:
        if which is not None:
            self._handle = _get(c_void_p, "device_open", 0, str(which).encode())

    def _xclbin(self, identity: uuid | None) -> xclbin:
        found = xclbin()
        found._make("device_xclbin", self._handle, identity._bytes if identity else None)
        return found

    def register_xclbin(self, source: xclbin | str | os.PathLike[str]) -> uuid:
        binary = _as_xclbin(source)
        _call("device_register", self._handle, binary._handle)
        return binary.get_uuid()

    def load_xclbin(self, source: xclbin | str | os.PathLike[str]) -> uuid:
        identity = self.register_xclbin(source)
        _call("device_load", self._handle, identity._bytes, True)
        return identity

    def get_xclbin_uuid(self) -> uuid:
        return self._xclbin(None).get_uuid()

    def get_info(self, query: xrt_info_device) -> str:
        info = _get(_DeviceInfo, "device_query", self._handle)
        answers = [info.bdf.decode(), uuid().to_string(), 0, info.clock_mhz, 1, info.name.decode(), 0]
        answers.append(int(info.is_offline))
        if query >= len(answers):
            raise RuntimeError(f"Weft does not support {query!r}")
        return str(answers[query])


class hw_context(_Lacking):
    class access_mode(enum.IntEnum):
        exclusive, shared = range(2)

    exclusive, shared = access_mode

    def __init__(
        self, on: device, source: uuid | xclbin | str, mode: access_mode | dict[str, int] = shared
    ) -> None:
        identity = source if isinstance(source, uuid) else on.register_xclbin(source)
        _call("device_load", on._handle, identity._bytes, False)
        self._device, self._uuid = on, identity
        self._mode = mode if isinstance(mode, hw_context.access_mode) else hw_context.shared

    def get_device(self) -> device:
        return self._device

    def get_xclbin_uuid(self) -> uuid:
        return self._uuid

    def get_xclbin(self) -> xclbin:
        return self._device._xclbin(self._uuid)

    def get_mode(self) -> access_mode:
        return self._mode


class bo(_Handle):
    class flags(enum.IntFlag):
        normal = 0
        cacheable = 1 << 24
        svm = 1 << 27
        device_only = 1 << 28
        host_only = 1 << 29
        p2p = 1 << 30

    normal, cacheable, svm = flags.normal, flags.cacheable, flags.svm
    device_only, host_only, p2p = flags.device_only, flags.host_only, flags.p2p

    def __init__(self, owner: device | hw_context | bo, size: int, *rest: int) -> None:
        """`rest` is flags and a group, a group alone, or the offset in a parent."""
        if isinstance(owner, bo):
            (offset,) = rest
            self._make("bo_create_part", owner._handle, c_size_t(size), c_size_t(offset))
            return
        kind, group = rest if len(rest) == 2 else (bo.normal, *rest)
        on = owner.get_device() if isinstance(owner, hw_context) else owner
        self._make("bo_create", on._handle, None, c_size_t(size), c_uint64(kind), c_uint32(group))

    def size(self) -> int:
        return int(_get(_BoInfo, "bo_query", self._handle).size)

    def address(self) -> int:
        return _get(c_uint64, "bo_address", self._handle).value

    def map(self) -> memoryview:
        array = (c_char * self.size()).from_address(_get(c_void_p, "bo_map", self._handle).value or 0)
        # The view keeps the array alive, and the array this buffer.
        array.owner = self  # type: ignore[attr-defined]
        return memoryview(array).cast("B")

    def write(self, data: Any, offset: int = 0) -> None:
        raw = memoryview(data).tobytes()
        _call("bo_write", self._handle, raw, c_size_t(len(raw)), c_size_t(offset))

    def read(self, size: int, offset: int = 0) -> Any:
        """Gives a NumPy array of bytes, as pyxrt does."""
        import numpy  # type: ignore[import-not-found, unused-ignore]

        result = numpy.empty(size, numpy.int8)
        _call("bo_read", self._handle, c_void_p(result.ctypes.data), c_size_t(size), c_size_t(offset))
        return result

    def sync(self, direction: xclBOSyncDirection, size: int | None = None, offset: int = 0) -> None:
        count = self.size() if size is None else size
        _call("bo_sync", self._handle, int(direction), c_size_t(count), c_size_t(offset), None)


class run(_Handle):
    def __init__(self, of: kernel | None = None) -> None:
        if of is not None:
            self._make("run_open", of._handle, None, c_size_t(0), None)

    def _encode(self, index: int, value: Any) -> bytes:
        """Python's numbers have no width, so they take the argument's."""
        info = _get(_ArgumentInfo, "kernel_argument", self._handle, index)
        size = int(info.size)
        if isinstance(value, float) or (isinstance(value, int) and info.type in (b"float", b"double")):
            return struct.pack("d" if size == 8 else "f", value)
        if value is None or hasattr(value, "__index__") and not getattr(value, "shape", None):
            return (int(value or 0) % (1 << 8 * size)).to_bytes(size, "little")
        return memoryview(value).tobytes()

    def set_arg(self, index: int, value: Any) -> None:
        data = b"" if isinstance(value, bo) else self._encode(index, value)
        passed = _Value(value._handle if isinstance(value, bo) else None, data, len(data))
        _call("run_set", self._handle, index, ctypes.byref(passed), c_size_t(1))

    def _start(self, after: run | None) -> None:
        _call("run_start", self._handle, ctypes.byref(_Start(after=after._handle if after else None)))

    def start(self) -> None:
        self._start(None)

    def wait(self, timeout_ms: int = 0) -> ert_cmd_state:
        return ert_cmd_state(_get(c_int, "run_wait", self._handle, c_uint64(timeout_ms)).value)

    def wait2(self, timeout_ms: int = 0) -> None:
        if self.wait(timeout_ms) in (ert_cmd_state.ERT_CMD_STATE_ERROR, ert_cmd_state.ERT_CMD_STATE_ABORT):
            raise RuntimeError(_error())

    def state(self) -> ert_cmd_state:
        return ert_cmd_state(_get(c_int, "run_poll", self._handle).value)


class kernel(_Handle):
    class cu_access_mode(enum.IntEnum):
        exclusive, shared, none = range(3)

    exclusive, shared, none = cu_access_mode

    def __init__(self, owner: device | hw_context, *rest: Any) -> None:
        """`rest` is a name after a context. After a device it is a uuid, a name, and perhaps a mode."""
        if isinstance(owner, hw_context):
            owner, rest = owner.get_device(), (owner.get_xclbin_uuid(), *rest)
        self._make("kernel_open", owner._handle, rest[0]._bytes, rest[1].encode(), False)

    def __call__(self, *values: Any) -> run:
        started = run(self)
        for index, value in enumerate(values):
            started.set_arg(index, value)
        started.start()
        return started

    def group_id(self, index: int) -> int:
        return int(_get(_ArgumentInfo, "kernel_argument", self._handle, index).bank)


class runlist(_Lacking):
    def __init__(self, context: hw_context | None = None) -> None:
        self._runs: list[run] = []

    def add(self, added: run) -> None:
        self._runs.append(added)

    def execute(self) -> None:
        for i, each in enumerate(self._runs):
            each._start(self._runs[i - 1] if i else None)

    def wait(self, timeout_ms: int = 0) -> None:
        if self._runs and self._runs[-1].wait(timeout_ms) != ert_cmd_state.ERT_CMD_STATE_TIMEOUT:
            for each in self._runs:
                each.wait2()
