"""Changes that let honest code work in confinement as it does outside."""

import ctypes
import mmap
import multiprocessing
import os
import shutil
import subprocess
import types
from importlib import import_module
from typing import Any


def prefer_bash() -> None:
    """Run shell commands in bash.

    dash gives up on a pipeline if a child ends while its next fork waits to be allowed.
    """
    bash, start = shutil.which("bash"), subprocess.Popen.__init__

    def start_in_bash(self: Any, args: Any, *more: Any, **options: Any) -> None:
        names_sh = isinstance(args, list | tuple) and args and args[0] in ("sh", "/bin/sh")
        if (options.get("shell") or names_sh) and not options.get("executable"):
            options["executable"] = bash
        start(self, args, *more, **options)

    if bash:
        subprocess.Popen.__init__ = start_in_bash  # type: ignore[method-assign]
        vars(os)["system"] = lambda command: subprocess.call(command, shell=True) << 8


def use_unnamed_semaphores() -> None:
    """Keep multiprocessing's locks out of /dev/shm, where notebooks could meet each other."""
    synchronize = import_module("multiprocessing.synchronize")
    real, initialise, pages = synchronize._multiprocessing, ctypes.CDLL(None).sem_init, []

    def semaphore(kind: int, value: int, most: int, *_: object) -> Any:
        page = mmap.mmap(-1, 64)
        pages.append(page)
        address = ctypes.addressof(ctypes.c_char.from_buffer(page))
        initialise(ctypes.c_void_p(address), 1, value)
        return real.SemLock._rebuild(address, kind, most, None)

    vars(synchronize)["_multiprocessing"] = types.SimpleNamespace(SemLock=semaphore)


def always_fork() -> None:
    """Start multiprocessing's workers by a fork, the one way that works here, whatever is asked.

    Since Python 3.14 a notebook has to ask for it, if its workers are to find its functions.
    """
    multiprocessing.set_start_method("fork", force=True)
    vars(multiprocessing)["set_start_method"] = lambda method, force=False: None
    contexts = vars(multiprocessing.context)["_concrete_contexts"]
    contexts.update(dict.fromkeys(contexts, contexts["fork"]))
