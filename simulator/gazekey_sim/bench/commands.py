"""Times whole commands. Cold is the first run after the engine has started, or on new files.

Ten times is ten times the data. For a daily command it is the most that there can be: five looks.
"""

import itertools
import shutil
from collections.abc import Iterator

from gazekey.daemon.enrolments import MAX_LOOKS
from gazekey.store.templates import Templates
from gazekey_sim.bench import residents, stills
from gazekey_sim.bench.service import Times, command_ms
from gazekey_sim.sandbox.sandbox import Sandbox

DAILY = (
    "--help",
    "status",
    "list",
    "doctor",
    "config",
    "config set security standard",
    "config unset security",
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
    "search.toml": (
        'people = 1\n[[search]]\nkind = "splice"\nlevel = "signal"\nrounds = {rounds}\nconfirm = 1'
    ),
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
    "campaign search": "campaign search {size}search.toml --out {size}search --jobs 1",
    "evaluate stills": "evaluate stills {size}stills/targets.csv --repeats 1",
    "lab run": "lab run {size}lab --genuine {size} --agree",
    "lab report": "lab report {size}lab",
}
LONG = (
    "verify",
    "practice",
    "practice --login",
    "verify --record attempts --agree",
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
        cold, warm = command_ms(box, *command.split(), repeats=1), command_ms(box, *command.split())
        Templates(box.vault).write(box.alice, {f"look-{number}": box.look for number in range(MAX_LOOKS)})
        yield command, Times(cold, warm, command_ms(box, *command.split(), repeats=1))
        Templates(box.vault).write(box.alice, {"look-1": box.look})
    yield from residents.quick(box)
    yield from _on_files(box, ON_FILES, ("one", "two"), warm=True)


def long(box: Sandbox) -> Iterator[tuple[str, Times]]:
    """Once each. Those with a person last as long as the person does."""
    for size in (1, 10):
        stills.write_visits(box.folder / f"{size}stills", 2 * size)
    yield from _on_files(box, LONG_ON_FILES, ("two", "faces"), warm=False)
    yield from residents.long(box)
    for command in LONG:
        yield command[:35], Times(command_ms(box, *command.split(), repeats=1))
    yield "evaluate attempts", _on_attempts(box)


def _on_attempts(box: Sandbox) -> Times:
    """On the one that `verify` has recorded, and then on ten copies of it."""
    once = command_ms(box, "evaluate", "attempts", "attempts", repeats=1)
    file = next(box.folder.glob("attempts/*.zip"))
    for number in range(9):
        shutil.copy(file, file.with_stem(f"copy-{number}"))
    return Times(once, None, command_ms(box, "evaluate", "attempts", "attempts", repeats=1))


def _on_files(
    box: Sandbox, commands: dict[str, str], scenarios: tuple[str, ...], *, warm: bool
) -> Iterator[tuple[str, Times]]:
    for size, (name, content) in itertools.product((1, 10), FILES.items()):
        (box.folder / f"{size}{name}").write_text(
            content.format(size=size, half_minutes=30 * size, rounds=2 * size)
        )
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
