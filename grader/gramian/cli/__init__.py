"""The `gramian` command. Each subcommand imports what it needs, so that --help is instant."""

import atexit
import gc
import io
import os
import pkgutil
import sys
from importlib import import_module

from ..errors import GramianError
from .group import gramian
from .restart import restart


def main() -> None:
    elsewhere = ("-h", "--help", "--unconfined", "--scheduler")
    if sys.argv[1:2] == ["grade"] and not any(word.startswith(elsewhere) for word in sys.argv):
        restart()
    # The matrices are tiny, and idle BLAS threads would only burn processor time.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # At the usual threshold, a regrade spends a fifteenth of its time collecting garbage.
    gc.set_threshold(20_000)
    atexit.register(gc.freeze)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    for module in pkgutil.iter_modules(__path__, f"{__name__}."):
        import_module(module.name)
    try:
        gramian(prog_name="gramian")
    except GramianError as error:
        sys.exit(f"error: {' '.join(str(error).splitlines())}")
    except OSError as error:
        sys.exit(
            f"error: {f'{error.filename}: ' if error.filename else ''}{error.strerror or error}"
        )
    except UnicodeEncodeError as error:
        sys.exit(f"error: {error.object[:200]!a} needs a UTF-8 locale; set PYTHONUTF8=1")
