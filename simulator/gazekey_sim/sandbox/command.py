"""`gazekey sandbox`."""

import os
import signal
import subprocess

import click

seed_option = click.option(
    "--seed", type=click.IntRange(0), default=0, help="Chooses the person, seats and light."
)
NO_MODULE = "No compiler or no PAM headers: pam_exec.so stands in for pam_gazekey.so, without its prompt."


@click.command(context_settings={"allow_interspersed_args": False})
@click.option(
    "--actor", default="genuine", metavar="NAME", help="genuine, impostor, photo, replay or nobody."
)
@seed_option
@click.option("--ma2018", is_flag=True, help="Turn that setting on.")
@click.argument("command", nargs=-1, required=True)
def sandbox(actor: str, seed: int, ma2018: bool, command: tuple[str, ...]) -> None:
    """Run COMMAND beside a private bus and engine, with the user alice enrolled.

    GAZEKEY_PAM_CONFDIR names a folder for pam_start_confdir, with the service gazekey. An empty
    answer to its prompt starts an attempt. Exits as COMMAND does.
    """
    from gazekey_sim.actors import find_actor
    from gazekey_sim.sandbox.sandbox import Sandbox

    chosen = find_actor(actor)
    with Sandbox(seed) as box:
        if ma2018:
            box.require_ma2018()
        box.seat(chosen)
        if box.module is None:
            click.echo(NO_MODULE, err=True)
        process = subprocess.Popen(command, env={**os.environ, **box.environment})
        signal.signal(signal.SIGINT, lambda *_: None)  # the terminal tells COMMAND itself
        for number in (signal.SIGTERM, signal.SIGHUP):
            signal.signal(number, lambda number, _: process.send_signal(number))
        status = process.wait()
    raise click.exceptions.Exit(status if status >= 0 else 128 - status)
