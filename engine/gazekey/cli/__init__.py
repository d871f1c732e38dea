"""The `gazekey` command. Subcommands import their heavy libraries only when they run."""

import os

import click

from gazekey.common.output import Commands

COMMANDS = {
    "agent": "gazekey.cli.agent:agent",
    "bridge": "gazekey.cli.bridge:bridge",
    "delete": "gazekey.cli.daily:delete",
    "doctor": "gazekey.cli.system:doctor",
    "engine": "gazekey.cli.engine:engine",
    "enroll": "gazekey.cli.daily:enroll",
    "evaluate": "gazekey.cli.evaluate:evaluate",
    "key": "gazekey.cli.key:key",
    "list": "gazekey.cli.daily:list_looks",
    "models": "gazekey.cli.models:models",
    "setup": "gazekey.cli.system:setup",
    "status": "gazekey.cli.daily:status",
    "verify": "gazekey.cli.daily:verify",
    "watch": "gazekey.cli.watch:watch",
}


@click.group("gazekey", cls=Commands, built_in=COMMANDS, entry_group="gazekey.commands")
@click.version_option(package_name="gazekey")
def main() -> None:
    """Unlock Linux with your eyes.

    Exit status: 0 for success, 1 for a failed check or verdict, 2 for bad input.
    """
    # Our matrices are small, so a pool of BLAS threads would only spin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
