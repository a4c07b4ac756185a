"""The stacks of a worker that dies of a signal, in a file that outlasts it.

The heap may be damaged by then and another thread may hold the GIL, so the handler runs no Python. It is a
list of calls of glibc, with fixed arguments, as machine code. It notes the signal, the process's mappings
and the return addresses. Then `faulthandler` adds Python's stack and lets the signal end the process.

Nothing goes to the worker's log, of which symptoms are made. Without glibc on x86-64 there is only Python's
stack.
"""

import bisect
import ctypes
import faulthandler
import itertools
import mmap
import os
import platform
import re
import signal
import struct
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from fuzzops.core.stack import Address, PythonFrame

_SIGNALS = (signal.SIGSEGV, signal.SIGBUS, signal.SIGFPE, signal.SIGILL, signal.SIGABRT)
_MOST_ADDRESSES = 128
_HEAD = struct.Struct(f"<B7x{_MOST_ADDRESSES}Q")
"""The file begins with the signal and the addresses. The mappings follow, and then Python's stack."""
_ADDRESSES_AT = 8
_MAPS_BYTES = 1 << 20
"""Room for some 8,000 mappings, several times what a framework with CUDA has."""
_PYTHON_AT = _HEAD.size + _MAPS_BYTES
_HANDLER_STACK_BYTES = 1 << 18
"""After an overflow the handler needs a stack of its own, with room for the unwinder and AMX's registers."""
_HANDLER_SECONDS = 1
"""It takes milliseconds, unless it waits for a lock. SIGALRM then ends it, before it counts as a hang."""
_HANDLER_ENDINGS = (signal.SIGSEGV, signal.SIGBUS, signal.SIGALRM)
_SA_ONSTACK, _UNBUFFERED = 0x08000000, 2

_MOVES = (b"\x48\xbf", b"\x48\xbe", b"\x48\xba", b"\x48\xb9")
"""movabs into rdi, rsi, rdx and rcx, which take a call's arguments."""
_MOVE_TO_RAX, _PUSH, _POP, _CALL, _JUMP = b"\x48\xb8", b"\x50", b"\x59", b"\xff\xd0", b"\xff\xe0"

_CODE_MAPPING = re.compile(r"^(\w+)-(\w+) ..x. (\w+) \S+ \d+ +(/.*)$", re.M)
_PYTHON_FRAME = re.compile(r'^  File "(.*)", line (\d+) in (.*)$', re.M)
_ESCAPE = re.compile(r"\\x[0-9a-f]{2}|\\u[0-9a-f]{4}|\\U[0-9a-f]{8}")

_in_use: list[object] = []
"""The memory that the handler needs for as long as the process lives."""


class _Action(ctypes.Structure):
    """glibc's `struct sigaction`."""

    _fields_ = (
        ("handler", ctypes.c_void_p),
        ("mask", ctypes.c_uint64 * 16),
        ("flags", ctypes.c_int),
        ("restorer", ctypes.c_void_p),
    )


def _machine_code(calls: Sequence[tuple[Any, ...]]) -> bytes:
    """The last call is a jump, since an unwinder could not get past a frame of this code."""
    loads = []
    for function, *arguments in calls:
        target = ctypes.cast(function, ctypes.c_void_p).value
        moves = [*zip(_MOVES, arguments, strict=False), (_MOVE_TO_RAX, target)]
        loads.append(b"".join(move + struct.pack("<Q", value) for move, value in moves))
    # The push aligns the stack.
    return _PUSH + b"".join(load + _CALL for load in loads[:-1]) + _POP + loads[-1] + _JUMP


def _address_of(memory: mmap.mmap) -> int:
    _in_use.append(memory)
    return ctypes.addressof(ctypes.c_char.from_buffer(memory))


def _install_native(descriptor: int) -> None:
    """Goes ahead of the handlers of `faulthandler`."""
    libc = ctypes.CDLL("libc.so.6")
    libc.fopen.restype = ctypes.c_void_p
    if not (maps := libc.fopen(b"/proc/self/maps", b"re")):
        return
    libc.setvbuf(ctypes.c_void_p(maps), None, _UNBUFFERED, ctypes.c_size_t(0))
    # Its first call loads the unwinder, which allocates.
    libc.backtrace((ctypes.c_void_p * 1)(), 1)
    dump = _address_of(mmap.mmap(descriptor, _PYTHON_AT))
    stack = _address_of(mmap.mmap(-1, _HANDLER_STACK_BYTES, mmap.MAP_PRIVATE))
    libc.sigaltstack(struct.pack("PiN", stack, 0, _HANDLER_STACK_BYTES), None)

    # While these are blocked, a fault within a handler ends the process at once.
    mask = (sum(1 << (number - 1) for number in _SIGNALS),)
    code = mmap.mmap(-1, mmap.PAGESIZE, mmap.MAP_PRIVATE)
    start, actions = _address_of(code), {}
    for number in _SIGNALS:
        _in_use.append(following := _Action())
        libc.sigaction(number, None, ctypes.byref(following))
        following.mask = tuple(bits & ~(1 << (number - 1)) for bits in mask)
        actions[number] = _Action(start + code.tell(), mask, _SA_ONSTACK)
        calls = (
            (libc.memset, dump, number, 1),
            (libc.signal, signal.SIGALRM, signal.SIG_DFL),
            (libc.alarm, _HANDLER_SECONDS),
            (libc.rewind, maps),
            (libc.fread, dump + _HEAD.size, 1, _MAPS_BYTES, maps),
            (libc.sigaction, number, ctypes.addressof(following), 0),
            # The signal is blocked, and arrives when this handler has returned.
            (libc["raise"], number),
            (libc.backtrace, dump + _ADDRESSES_AT, _MOST_ADDRESSES),
        )
        code.write(_machine_code(calls))
    # A system may forbid executable memory.
    if libc.mprotect(ctypes.c_void_p(start), ctypes.c_size_t(len(code)), mmap.PROT_READ | mmap.PROT_EXEC):
        return
    for number, action in actions.items():
        libc.sigaction(number, ctypes.byref(action), None)


def install(path: Path) -> None:
    """Replaces the handlers that a framework has installed, which take seconds and write to the log."""
    descriptor = os.open(path, os.O_RDWR | os.O_CREAT | os.O_TRUNC)
    os.write(descriptor, bytes(_HEAD.size))
    os.ftruncate(descriptor, _PYTHON_AT)
    os.lseek(descriptor, _PYTHON_AT, os.SEEK_SET)
    faulthandler.disable()
    for number in _SIGNALS:
        signal.signal(number, signal.SIG_DFL)
    faulthandler.enable(descriptor)
    if platform.machine() == "x86_64" and platform.libc_ver()[0] == "glibc":
        _install_native(descriptor)


class CrashDump(NamedTuple):
    status: int
    """The worker's, as it would have been with no handler."""
    python: tuple[PythonFrame, ...] = ()
    native: tuple[Address, ...] = ()


def _addresses(pointers: Sequence[int], maps: str) -> Iterator[Address]:
    mappings = [
        (int(start, 16), int(end, 16), int(offset, 16), path)
        for start, end, offset, path in _CODE_MAPPING.findall(maps)
    ]
    # The first is where the handler returns to.
    for depth, pointer in enumerate(itertools.takewhile(bool, pointers[1:])):
        # A caller's address is that after its call, which may be in the next function.
        instruction = pointer - 1 if depth else pointer
        place = bisect.bisect(mappings, instruction, key=lambda mapping: mapping[0])
        start, end, offset, path = mappings[place - 1] if place else (0, 0, 0, "")
        yield Address(path, instruction - start + offset) if instruction < end else Address("", 0)


def _python_frames(text: str) -> Iterator[PythonFrame]:
    """Those of the thread that died. If that runs no Python, of the main thread, which is listed last."""
    threads = text.rpartition("Fatal Python error")[2].split("\n\n")
    with_frames = [thread for thread in threads if _PYTHON_FRAME.search(thread)] or [""]
    thread = next((thread for thread in threads if thread.startswith("Current thread")), with_frames[-1])
    thread = _ESCAPE.sub(lambda escape: chr(int(escape[0][2:], 16)), thread)
    for path, line, function in _PYTHON_FRAME.findall(thread):
        yield PythonFrame(path, int(line), function)


def read(path: Path, status: int) -> CrashDump:
    """`status` is the exit status of the worker, or minus the signal that ended it."""
    if -status not in (*_SIGNALS, *_HANDLER_ENDINGS) or not path.exists():
        return CrashDump(status)
    content = path.read_bytes().ljust(_HEAD.size, b"\0")
    number, *pointers = _HEAD.unpack_from(content)
    maps = os.fsdecode(content[_HEAD.size : content.find(b"\0", _HEAD.size)])
    return CrashDump(
        -number if number in _SIGNALS and -status in _HANDLER_ENDINGS else status,
        tuple(_python_frames(content[_PYTHON_AT:].decode(errors="replace"))),
        tuple(_addresses(pointers, maps)),
    )
