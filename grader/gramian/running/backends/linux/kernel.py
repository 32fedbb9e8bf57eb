"""The few kernel calls that neither Python nor our two confinement libraries offer."""

import ctypes
import errno
import fcntl
import os
import signal
import struct
from collections.abc import Callable
from contextlib import suppress

_libc = ctypes.CDLL(None, use_errno=True)

_PR_SET_PDEATHSIG, _PR_SET_CHILD_SUBREAPER, _PR_SET_NO_NEW_PRIVS = 1, 36, 38
_CAPABILITY_VERSION_3, _CAP_DAC_READ_SEARCH = 0x20080522, 1 << 2
_SET_MODE_FILTER, _NEW_LISTENER, _CONTINUE = 1, 1 << 3, 1
_NOTIF_RECV, _NOTIF_SEND = 0xC0502100, 0xC0182101


def _call(function: str, *values: int | bytes) -> int:
    words = [ctypes.c_long(value) if isinstance(value, int) else value for value in values]
    result = getattr(_libc, function)(*words)
    if result < 0:
        raise OSError(ctypes.get_errno(), f"{function}: {os.strerror(ctypes.get_errno())}")
    return int(result)


def adopt_orphans() -> None:
    """Become the parent of every descendant whose own parent ends."""
    _call("prctl", _PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)


def give_up_privileges() -> None:
    """Drop all for good, but for root's right to read, which it may need to reach Python."""
    _call("prctl", _PR_SET_PDEATHSIG, signal.SIGKILL, 0, 0, 0)
    _call("prctl", _PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
    header, held = struct.pack("Ii", _CAPABILITY_VERSION_3, 0), ctypes.create_string_buffer(24)
    _call("capget", header, ctypes.addressof(held))
    kept = struct.unpack_from("I", held)[0] & _CAP_DAC_READ_SEARCH
    _call("capset", header, struct.pack("6I", kept, kept, 0, 0, 0, 0))


def load_filter(seccomp: int, program: bytes, *, listen: bool) -> int:
    """Load a compiled filter through system call `seccomp`. Returns its listener, if asked to."""
    held = ctypes.create_string_buffer(program)
    pointer = struct.pack("HP", len(program) // 8, ctypes.addressof(held))
    return _call("syscall", seccomp, _SET_MODE_FILTER, _NEW_LISTENER if listen else 0, pointer)


def decide_call(listener: int, allows: Callable[[int, int], bool]) -> None:
    """Let one waiting system call through, or refuse it, by its number and first argument."""
    request = bytearray(80)
    # The caller may be gone at any moment.
    with suppress(FileNotFoundError, InterruptedError):
        fcntl.ioctl(listener, _NOTIF_RECV, request)
        ticket, _, _, number, _, _, first = struct.unpack_from("QIIiIQq", request)
        verdict = (0, _CONTINUE) if allows(number, ctypes.c_int(first).value) else (-errno.EPERM, 0)
        fcntl.ioctl(listener, _NOTIF_SEND, struct.pack("QqiI", ticket, 0, *verdict))
