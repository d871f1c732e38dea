"""`gazekey bench`."""

import click

from gazekey.common.output import json_option, report

PARTS = ("logins", "calls", "commands", "long")


@click.command()
@click.option("--logins", type=click.IntRange(1, 1000), default=8, show_default=True)
@click.option(
    "--part",
    "parts",
    type=click.Choice(PARTS),
    multiple=True,
    default=PARTS[:3],
    help="Repeat for several.  [default: all but long]",
)
@json_option
def bench(logins: int, parts: tuple[str, ...], as_json: bool) -> None:
    """Print the speed tables, on rendered 640x480 frames, beside Howdy's steps run by dlib."""
    from gazekey_sim.bench import calls, commands
    from gazekey_sim.bench import logins as login_speed
    from gazekey_sim.sandbox.sandbox import Sandbox

    facts: dict[str, object] = {}
    lines: list[str] = []
    with Sandbox() as box:
        if "logins" in parts:
            rows = login_speed.measure(box, logins)
            facts |= {key: row.value for key, row in rows.items()}
            lines += [f"{row.label:<48}{row.value:8.1f} {row.unit:<4}{row.ratio}" for row in rows.values()]
        for part, measure in (("calls", calls.quick), ("commands", commands.quick), ("long", commands.long)):
            if part in parts:
                times = dict(measure(box))
                facts[part] = {name: each._asdict() for name, each in times.items()}
                lines += ["", f"{part + ', ms':<36}{'cold':>10}{'warm':>10}{'ten times':>10}"]
                lines += [f"{name:<36}" + "".join(map(_cell, each)) for name, each in times.items()]
    report(as_json, facts, lines)


def _cell(milliseconds: float | None) -> str:
    return f"{'':>10}" if milliseconds is None else f"{milliseconds:10.1f}"
