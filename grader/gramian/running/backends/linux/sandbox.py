"""Everything that confines a notebook's process: resource limits, Landlock and seccomp."""

import os
import pwd
import resource
import signal
import tempfile
from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import psutil
from py_landlock import LandlockError

from ...protocol import MB
from . import kernel, syscalls
from .file_rules import FileRules

OPEN_FILES = 256
TRIALS_PER_RULESET = 250


class Sandbox:
    """A confinement that is prepared once, and that each fork enters.

    With a `user`, root runs notebooks as that user, and file modes must do what Landlock may not.
    """

    def __init__(self, scratch: Path, setup: Mapping[str, Any]) -> None:
        self.scratch, self.limits = scratch, setup["limits"]
        self.user = pwd.getpwnam(setup["user"]) if setup["user"] else None
        # A user of its own has nobody else to signal, and the kernel counts its processes.
        self.is_supervised = self.user is None
        self._new_rules = partial(FileRules, scratch, setup["libraries"], setup["private"])
        self.rules: FileRules | None = None
        try:
            self.rules = self._new_rules()
        except LandlockError:
            if not self.user:
                raise
        self.trials = 0
        with tempfile.TemporaryFile(dir=scratch) as compiled:
            syscalls.build_filter(supervised=self.is_supervised).export_bpf(compiled)
            compiled.seek(0)
            self.program = compiled.read()
        self.seccomp = syscalls.number("seccomp")
        self.signalling = set(map(syscalls.number, syscalls.SIGNALLING))
        # The memory limit is on top of what the libraries take before a notebook starts.
        self.baseline = psutil.Process().memory_info().vms

    def after_trial(self) -> None:
        """Renew the file rules now and then, since each trial leaves a spent one behind."""
        self.trials += 1
        if self.rules and self.trials % TRIALS_PER_RULESET == 0:
            self.rules.close()
            self.rules = self._new_rules()

    def enter(self) -> list[int]:
        """Confine this process. Returns descriptors to hold, with any seccomp listener first."""
        with suppress(OSError):
            Path("/proc/self/oom_score_adj").write_bytes(b"1000")
        for kind, most in (
            (resource.RLIMIT_AS, self.baseline + self.limits["memory_mb"] * MB),
            (resource.RLIMIT_FSIZE, self.limits["disk_mb"] * MB),
            (resource.RLIMIT_NOFILE, OPEN_FILES),
            (resource.RLIMIT_CORE, 0),
        ):
            hard = resource.getrlimit(kind)[1]
            resource.setrlimit(kind, (most if hard < 0 else min(most, hard),) * 2)
        if self.user:
            self._become(self.user)
        kernel.give_up_privileges()
        own = [self.rules.enter()] if self.rules else []
        listener = kernel.load_filter(self.seccomp, self.program, listen=self.is_supervised)
        return [listener, *own] if self.is_supervised else own

    def _become(self, user: pwd.struct_passwd) -> None:
        for path in (self.scratch, *self.scratch.rglob("*")):
            os.chown(path, user.pw_uid, user.pw_gid, follow_symlinks=False)
        resource.setrlimit(resource.RLIMIT_NPROC, (self.limits["processes"],) * 2)
        os.setgroups([])
        os.setresgid(*[user.pw_gid] * 3)
        os.setresuid(*[user.pw_uid] * 3)

    def _has_room(self) -> bool:
        """Whether the notebook may start another process or thread."""
        tasks = 0
        for process in psutil.Process().children(recursive=True):
            with suppress(psutil.Error):
                tasks += process.num_threads()
        return bool(tasks < self.limits["processes"])

    def supervise(self, listener: int, group: int) -> bool:
        """Allow or refuse one system call. False if it ended `group`, for one process too many."""
        within_limit = True

        def allows(number: int, target: int) -> bool:
            nonlocal within_limit
            if number not in self.signalling:
                within_limit = self._has_room()
                if not within_limit:
                    # Before the refusal, or it would run on and a later statement take the blame.
                    os.killpg(group, signal.SIGKILL)
                return within_limit
            with suppress(ProcessLookupError):
                return target in (0, -group) or (target > 0 and os.getpgid(target) == group)
            return False

        kernel.decide_call(listener, allows)
        return within_limit
