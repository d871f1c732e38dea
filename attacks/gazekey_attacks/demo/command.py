"""`gazekey demo`."""

from pathlib import Path

import click

from gazekey.common.output import json_option, new_file, report
from gazekey_sim.sandbox.command import NO_MODULE, seed_option

TITLES = {
    "genuine": "alice",
    "impostor": "an impostor",
    "photo": "a photo of alice",
    "replay": "a replay of alice's login",
}


@click.command()
@click.option("--picture", type=new_file, default="gazekey-demo.png", show_default=True)
@seed_option
@json_option
def demo(picture: Path, seed: int, as_json: bool) -> None:
    """Enrol a simulated user, then try real PAM logins as the user and as three attackers."""
    from gazekey_attacks.actors import impostor, photo, replay
    from gazekey_attacks.demo.picture import draw
    from gazekey_attacks.demo.takes import Take
    from gazekey_sim.actors import genuine
    from gazekey_sim.sandbox.sandbox import TRIES, Sandbox

    def tell(line: str) -> None:
        click.echo(line, err=as_json)

    def let_in(actor: str, take: Take) -> bool:
        takes.append((actor, take))
        tell(f"  {TITLES[actor]:<26}{take.verdict:<9}{take.seconds:4.1f} s  {take.reason}".rstrip())
        return take.answer.granted

    tell("Enrolling alice, a simulated person, from rendered video ...")
    takes: list[tuple[str, Take]] = []
    with Sandbox(seed) as box:
        tell("Logging in through libpam, pam_gazekey.so and a private bus." if box.module else NO_MODULE)
        for _ in range(TRIES):
            visit = box.seat(genuine)
            film = visit.film()
            if as_expected := let_in("genuine", Take.shoot(box, visit)):
                break
        for attacker in (impostor, photo, replay) if as_expected else ():
            as_expected &= not let_in(attacker.__name__, Take.shoot(box, box.seat(attacker, lambda: film)))
        draw([(TITLES[actor], take) for actor, take in takes], box.look, picture)
    logins = [
        {"actor": actor, "accepted": take.answer.granted, "seconds": take.seconds} for actor, take in takes
    ]
    facts = {"simulated": True, "as_expected": as_expected, "logins": logins, "picture": str(picture)}
    report(as_json, facts, [f"Dot against gaze: {picture}"])
    raise click.exceptions.Exit(0 if as_expected else 1)
