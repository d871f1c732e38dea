"""`gazekey demo`."""

from pathlib import Path

import click

from gazekey.cli.output import json_option, new_file, report
from gazekey_sim.sandbox.command import NO_MODULE, seed_option


@click.command()
@click.option("--picture", type=new_file, default="gazekey-demo.png", show_default=True)
@seed_option
@json_option
def demo(picture: Path, seed: int, as_json: bool) -> None:
    """Enrol a simulated user, then try real PAM logins as the user and as three attackers."""
    from gazekey_attacks.picture import draw
    from gazekey_attacks.takes import perform
    from gazekey_sim.sandbox.sandbox import Sandbox

    def tell(line: str) -> None:
        click.echo(line, err=as_json)

    tell("Enrolling alice, a simulated person, from rendered video ...")
    takes = []
    with Sandbox(seed) as box:
        tell(
            NO_MODULE
            if box.module is None
            else "Logging in through libpam, pam_gazekey.so and a private bus."
        )
        for take in perform(box):
            takes.append(take)
            tell(f"  {take.title:<26}{take.verdict:<9}{take.seconds:4.1f} s  {take.reason}".rstrip())
        draw(takes, box.networks, box.look, picture)
    last = {take.actor: take for take in takes}
    as_expected = all(take.granted == (actor == "genuine") for actor, take in last.items())
    logins = [{"actor": take.actor, "accepted": take.granted, "seconds": take.seconds} for take in takes]
    facts = {"simulated": True, "as_expected": as_expected, "logins": logins, "picture": str(picture)}
    report(as_json, facts, [f"Dot against gaze: {picture}"])
    raise click.exceptions.Exit(0 if as_expected else 1)
