"""The `gazekey` command. Subcommands import their heavy libraries only when they run."""

import os

import click

from gazekey.common.output import Commands

COMMANDS = {
    "agent": "gazekey.cli.agent:agent",
    "bridge": "gazekey.cli.bridge:bridge",
    "config": "gazekey.cli.config:config",
    "delete": "gazekey.cli.daily:delete",
    "disable": "gazekey.cli.status:disable",
    "doctor": "gazekey.cli.system:doctor",
    "enable": "gazekey.cli.status:enable",
    "engine": "gazekey.cli.engine:engine",
    "enroll": "gazekey.cli.daily:enroll",
    "evaluate": "gazekey.cli.evaluate:evaluate",
    "key": "gazekey.cli.key:key",
    "list": "gazekey.cli.daily:list_looks",
    "models": "gazekey.cli.models:models",
    "practice": "gazekey.cli.practice:practice",
    "setup": "gazekey.cli.system:setup",
    "status": "gazekey.cli.status:status",
    "verify": "gazekey.cli.daily:verify",
    "watch": "gazekey.cli.watch:watch",
}
SECTIONS = {
    "Every day": ("status", "practice", "enroll", "list", "delete", "disable", "enable", "watch", "verify"),
    "Setting up": ("setup", "doctor", "config", "models", "key", "bridge", "agent", "engine"),
}


@click.group(
    "gazekey",
    cls=Commands,
    built_in=COMMANDS,
    entry_group="gazekey.commands",
    sections=SECTIONS,
    rest="Testing and research",
)
@click.version_option(package_name="gazekey")
def main() -> None:
    """Unlock Linux with your eyes.

    Exit status: 0 for success, 1 for a failed check or verdict, 2 for bad input.
    """
    # Our matrices are small, so a pool of BLAS threads would only spin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
