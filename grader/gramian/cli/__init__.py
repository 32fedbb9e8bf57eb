"""The `gramian` command. Each subcommand imports what it needs, so that --help is instant."""

import sys

from .restart import restart


def main() -> None:
    elsewhere = ("-h", "--help", "--unconfined", "--scheduler")
    if sys.argv[1:2] == ["grade"] and not any(word.startswith(elsewhere) for word in sys.argv):
        restart()
    # Only now, since a restart would import it all again.
    from .group import run

    run()
