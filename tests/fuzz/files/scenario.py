"""Scenario files."""

from gazekey_sim.simulate.scenario import BUILT_IN, MOST_SAMPLES, load_scenario


def seeds():
    return [path.read_bytes() for path in sorted(BUILT_IN.glob("*.toml"))]


def check(data, folder):
    (folder / "scenario.toml").write_bytes(data)
    scenario = load_scenario(str(folder / "scenario.toml"))
    assert 0 < scenario.people * scenario.seconds * scenario.tracker.rate_hz <= MOST_SAMPLES


if __name__ == "__main__":
    from harness import run

    run(check, seeds)
