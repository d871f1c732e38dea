"""`gazekey simulate`."""

from pathlib import Path

import click

from gazekey.common.output import json_option, report


@click.command()
@click.argument("scenario")
@click.option(
    "--out", required=True, type=click.Path(file_okay=False, path_type=Path), help="The folder to write."
)
@click.option("--seed", type=click.IntRange(0, 2**63), help="[default: the scenario's, or 0]")
@json_option
def simulate(scenario: str, out: Path, seed: int | None, as_json: bool) -> None:
    """Write simulated recordings, video and a manifest.

    SCENARIO is a TOML file or a built-in name: reading, tasks, dots, lamp, takeover, workday or webcam.
    """
    from gazekey_sim.simulate.scenario import load_scenario
    from gazekey_sim.simulate.studio import produce

    manifest, videos, files = produce(load_scenario(scenario, seed), out)
    facts = {"simulated": True, "files": files, "manifest": str(manifest), "videos": videos and str(videos)}
    lines = [f"Wrote {files} simulated files.", f"Recordings: {manifest}"]
    report(as_json, facts, [*lines, f"Videos: {videos}"] if videos else lines)
