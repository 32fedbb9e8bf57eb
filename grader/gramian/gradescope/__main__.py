import gc
import os
import sys

# This process is short-lived, so neither collecting garbage nor tidying up at exit would pay.
gc.disable()

from .actions import main  # noqa: E402

gc.freeze()
gc.enable()
main(*sys.argv[1:])
sys.stdout.flush()
os._exit(0)
