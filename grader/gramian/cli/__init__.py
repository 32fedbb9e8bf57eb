"""The `gramian` command. Each subcommand imports what it needs, so that --help is instant."""


def main() -> None:
    from .group import run

    run()
