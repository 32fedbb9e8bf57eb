"""The command that all the others belong to, and how it ends."""

import atexit
import gc
import io
import os
import sys
from pathlib import Path

import click

from .. import cli
from ..choices import modules_in
from ..errors import GramianError

PATH = click.Path(path_type=Path)
folder_argument = click.argument("folder", metavar="DIR", type=PATH)


@click.group(context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="gramian")
def gramian() -> None:
    """Give every student their own notebook, and grade the class in seconds.

    Start with `gramian demo`. The usual order is new, build, grade.
    """


def run() -> None:
    # The matrices are tiny, and idle BLAS threads would only burn processor time.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # At the usual threshold, a regrade spends a fifteenth of its time collecting garbage.
    gc.set_threshold(20_000)
    atexit.register(gc.freeze)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    # Importing each adds its commands.
    modules_in(cli)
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
