"""IPython's own shell, changed to show nothing and wait for no input."""

import ast
import builtins
import io
import re
import subprocess
import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import wraps
from types import CodeType
from typing import Any, cast

import pandas as pd
from IPython.core.displayhook import DisplayHook
from IPython.core.interactiveshell import ExecutionResult, InteractiveShell
from traitlets.config import Config

from .figures import FIGURES

INSTALLS = re.compile(r"\b(pip3?|conda|mamba|uv|apt|apt-get)\b.* (install|add|update|upgrade)\b")
IDLE_MAGICS = "pip conda mamba micromamba uv debug pdb autosave clear store"
TIMEIT_OPTIONS = re.compile(r"\A(\s*-[a-z]*([nrp] *\d+|v +\w+|[tcqo]\b))*")
BLANK_LINES = re.compile(r"\A\s*\n")
NUMBERED = re.compile(r"\b(Out|_\d+)\b")
UNDERSCORES = "_", "__", "___"
_BUILTINS = vars(builtins)
_ORIGINAL_BUILTINS = {k: v for k, v in _BUILTINS.items() if k.islower() and k not in ("_", "input")}


class _History(DisplayHook):
    """`In`, `Out` and `_`, numbered as after "Restart and run all". Nothing is formatted.

    The underscores are built-ins, so that they give way to a doctest's own and a notebook's own.
    """

    shell: "Shell"

    def begin(self, code: Iterable[str]) -> None:
        # Results count against the memory limit, so they are kept only if they may be asked for.
        self.keeps = any(map(NUMBERED.search, code))
        self.sources, self.results = [""], dict[int, object]()
        self.shell.user_ns.update(In=self.sources, Out=self.results)
        _BUILTINS.update(dict.fromkeys(UNDERSCORES, ""))

    def __call__(self, result: object = None) -> None:
        if result is not None and not self.sources[-1].endswith(";"):
            latest = result, *map(_BUILTINS.get, UNDERSCORES)
            _BUILTINS.update(zip(UNDERSCORES, latest, strict=False))
            if self.keeps:
                number = len(self.sources) - 1
                self.results[number] = self.shell.user_ns[f"_{number}"] = result


class Shell(InteractiveShell):
    displayhook: _History
    # Called before each top-level statement. It returns whether to run it, or raises.
    before_statement: Callable[[CodeType], bool] = staticmethod(lambda code: True)
    # Called with whatever a statement raises, also where a magic then swallows it.
    on_error: Callable[[BaseException | None], None] = staticmethod(lambda error: None)

    def _as_python(self, source: str) -> ast.Module | None:
        """A cell's tree, or None if IPython would transform it. A bare `ls -l` is a magic."""
        if (
            "await" in source
            or "async" in source
            or self.events.callbacks["pre_run_cell"]
            or self.events.callbacks["post_run_cell"]
            or ("\n" not in source.strip() and self.find_line_magic(re.split(r"\W", source)[0]))
        ):
            return None
        try:
            return cast(ast.Module, self.compile.ast_parse(source))
        except Exception:
            return None

    def run(self, source: str) -> BaseException | None:
        """Run a cell, and return what it raised. Plain Python skips the slow search for magics."""
        source = BLANK_LINES.sub("", source)
        if source.strip():
            self.displayhook.sources.append(source.rstrip())
        tree = self._as_python(source)
        if tree is None:
            result = self.run_cell(source)
        else:
            name, result = self.compile.cache(f"{source}\n", 1, source), ExecutionResult(None)
            with suppress(StopIteration):
                self.run_ast_nodes(tree.body, name, "last_expr", self.compile, result).send(None)
        return cast(BaseException | None, result.error_before_exec or result.error_in_exec)

    async def run_code(self, code_obj: CodeType, result: Any = None, **options: Any) -> bool:
        if not self.before_statement(code_obj):
            return False
        screen = sys.stdout, sys.stderr
        try:
            return bool(await InteractiveShell.run_code(self, code_obj, result, **options))
        finally:
            # IPython, and the reporting of answers, stand on these.
            _BUILTINS.update(_ORIGINAL_BUILTINS)
            sys.stdout, sys.stderr = sys.stdout or screen[0], sys.stderr or screen[1]

    def showtraceback(self, *_: Any, **__: Any) -> None:
        self.on_error(sys.exc_info()[1])

    showsyntaxerror = showindentationerror = showtraceback

    def system(self, cmd: str) -> None:
        if not INSTALLS.search(cmd):
            pipe = subprocess.PIPE if isinstance(sys.stdout, io.StringIO) else None
            done = subprocess.run(self.var_expand(cmd, 1), shell=True, stdout=pipe, check=False)
            print((done.stdout or b"").decode(errors="replace"), end="")
            self.user_ns["_exit_code"] = done.returncode

    def enable_matplotlib(self, gui: str | None = None) -> tuple[None, str]:
        FIGURES.use(gui)
        return None, "inline"

    def enable_gui(self, gui: str | None = None) -> None:
        pass

    def ask_exit(self) -> None:
        pass


def _nobody_types(*_: object) -> str:
    raise EOFError("input() waits for typing, and nobody is there while a notebook is graded")


def _once(timeit: Any) -> Callable[..., object]:
    """A `%timeit` that runs its code only once."""

    @wraps(timeit)
    def timed(line: str = "", cell: str | None = None, **scope: object) -> object:
        line = TIMEIT_OPTIONS.sub(lambda found: re.sub(r"-[nr] *\d+", "", found[0]), line)
        return timeit(f"-n1 -r1 {line}", cell, **scope)

    return timed


def start_shell(folder: str) -> Shell:
    config = Config()
    config.HistoryManager.enabled = False
    config.InteractiveShell.display_page = True
    shell = Shell.instance(config=config, ipython_dir=folder, displayhook_class=_History)
    assert shell.display_formatter and shell.magics_manager
    formats: Callable[..., object] = shell.display_formatter.format
    screen = shell.display_pub
    vars(screen).update(publish=lambda *_, **__: None, clear_output=lambda *_, **__: None)
    # Only %%capture, which has a publisher of its own, keeps what is displayed.
    vars(shell.display_formatter)["format"] = lambda *shown, **options: (
        ({}, {}) if shell.display_pub is screen else formats(*shown, **options)
    )
    register = shell.magics_manager.register_function
    for name in IDLE_MAGICS.split():
        register(lambda line: None, "line", name)
    register(_once(shell.find_line_magic("timeit")), "line_cell", "timeit")
    # As under Jupyter. In a terminal, pandas fits a printed table to the screen.
    pd.set_option("display.max_columns", 20)
    # %cd would write to IPython's own folder.
    shell.db = {}
    for name in UNDERSCORES:
        del shell.user_ns[name]
    builtins.input = _nobody_types
    # For good, where IPython would set and clear them around each cell.
    shell.builtin_trap.__enter__()
    shell.display_trap.__enter__()
    return shell
