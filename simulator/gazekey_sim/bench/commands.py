"""Times whole commands. Cold is the first run after the engine has started, or on new files."""

import itertools
from collections.abc import Iterator

from gazekey_sim.bench import residents
from gazekey_sim.bench.service import Times, command_ms
from gazekey_sim.sandbox.sandbox import Sandbox

DAILY = (
    "--help",
    "status",
    "list",
    "doctor",
    "config",
    "config set security standard",
    "watch status",
    "disable",
    "enable",
    "models fetch",
    "setup --dry-run",
)
VISITS = "--enroll d1s1 --probe d2s1"
# Each file is written at size 1 and 10.
FILES = {
    "one.toml": 'people = 1\ndays = 1\nseconds = {size}00\ntasks = ["dots"]\ntracker = "eyelink250"',
    "two.toml": "people = 3\nseconds = {half_minutes}",
    "faces.toml": "people = 2\nseconds = 1\nvideo.seconds = {size}",
    "blind.toml": 'people = 1\nattack = [{{ kind = "photo", level = "signal", trials = {size}00 }}]',
}
ON_FILES = {
    "simulate": "simulate {size}one.toml --out {new}",
    "inspect": "inspect {recording}",
    "evaluate freshness": "evaluate freshness {size}one/manifest.csv --replays {size}00 --jobs 1",
    "evaluate continuous": "evaluate continuous {size}two/manifest.csv {visits} --scores s.csv",
}
LONG_ON_FILES = {
    "evaluate eberz2019": "evaluate eberz2019 {size}two/manifest.csv {visits} --fixations 10",
    "evaluate faces": "evaluate faces {size}faces/videos.csv {visits} --scores s.csv",
    "campaign run": "campaign run {size}blind.toml --out {size}run --jobs 1",
    "campaign compare": "campaign compare {size}run {size}run",
}
LONG = (
    "verify",
    "practice",
    "practice --login",
    "verify --record attempts --agree",
    "evaluate attempts attempts",
    "enroll --add",
    "delete look-2",
    "evaluate logins --people 1 --jobs 1",
    "evaluate watch --people 1 --hours 0.1 --takeovers 1 --jobs 1",
    "sandbox -- true",
    "demo",
)


def quick(box: Sandbox) -> Iterator[tuple[str, Times]]:
    for command in DAILY:
        box.restart_engine()
        yield command, Times(command_ms(box, *command.split(), repeats=1), command_ms(box, *command.split()))
    yield from residents.quick(box)
    yield from _on_files(box, ON_FILES, ("one", "two"), warm=True)


def long(box: Sandbox) -> Iterator[tuple[str, Times]]:
    """Once each. Those with a person last as long as the person does."""
    yield from _on_files(box, LONG_ON_FILES, ("two", "faces"), warm=False)
    yield from residents.long(box)
    for command in LONG:
        yield command[:35], Times(command_ms(box, *command.split(), repeats=1))


def _on_files(
    box: Sandbox, commands: dict[str, str], scenarios: tuple[str, ...], *, warm: bool
) -> Iterator[tuple[str, Times]]:
    for size, (name, content) in itertools.product((1, 10), FILES.items()):
        (box.folder / f"{size}{name}").write_text(content.format(size=size, half_minutes=30 * size))
    for size, name in itertools.product((1, 10), scenarios):
        if not (box.folder / f"{size}{name}").exists():
            command_ms(box, "simulate", f"{size}{name}.toml", "--out", f"{size}{name}", repeats=1)
    fresh = itertools.count()

    def milliseconds(command: str, size: int) -> float:
        recording = next((box.folder / f"{size}one").rglob("*.csv.gz"), None)
        words = command.format(size=size, new=f"new{next(fresh)}", recording=recording, visits=VISITS)
        return command_ms(box, *words.split(), repeats=1)

    for name, command in commands.items():
        yield (
            name,
            Times(
                milliseconds(command, 1),
                milliseconds(command, 1) if warm else None,
                milliseconds(command, 10),
            ),
        )
