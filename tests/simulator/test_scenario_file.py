import contextlib
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Annotated

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gazekey.common.errors import BadInputError
from gazekey_sim.lighting import Lighting, Schedule
from gazekey_sim.scenario_file import MOST_BYTES, Between, build, load
from gazekey_sim.simulate.scenario import BUILT_IN, Scenario, Video, load_scenario
from gazekey_sim.tracker import Tracker


@pytest.fixture
def read(tmp_path):
    def read(text):
        path = tmp_path / "mine.toml"
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return load_scenario(str(path))

    return read


def test_presets_schedules_and_paths_are_read(read, tmp_path):
    scenario = read(
        'tracker = { like = "tobii120", eyes = 1 }\n'
        "lighting = { room_lux = 5, lamp_lux = { points = [[0, 1], [2, 3]], ramp = true } }\n"
        'video.portraits = ["me.jpg"]'
    )
    assert (scenario.tracker.rate_hz, scenario.tracker.eyes) == (120, 1)
    assert scenario.lighting == Lighting(5.0, Schedule(((0, 1), (2, 3)), ramp=True))
    assert scenario.video.portraits == (tmp_path / "me.jpg",)


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("peeple = 3", "no key 'peeple'. The nearest is 'people'"),
        ("[video.webcam]\ndroped = 0.1", "no key 'video.webcam.droped'. The nearest is 'dropped'"),
        ('tracker = "tobi120"', "tracker cannot be 'tobi120'. The nearest is 'tobii120'"),
        ('tasks = ["reading", "tiping"]', r"tasks\[2\] cannot be 'tiping'. The nearest is 'typing'"),
        ('tasks = ["dots", "dots"]', "one task twice"),
        ("tasks = []", "the length of tasks must be from 1 to 6"),
        ("people = 2.5", "people must be a whole number"),
        ("people = true", "people must be a whole number"),
        ("people = 0", "people must be from 1 to 10,000, not 0"),
        ("seconds = nan", "seconds must be a number of ordinary size"),
        (f"seconds = {10**400}", "seconds must be a number of ordinary size"),
        ("tracker.eyes = 3", "tracker.eyes cannot be 3"),
        ("tracker.like = [1]", "tracker cannot be"),
        ("ages = [30]", "the length of ages must be 2"),
        ("ages = [40, 30]", "youngest first"),
        ('lighting.room_lux = "dim"', "lighting.room_lux must be a number or a table"),
        ("lighting.room_lux.ramp = true", "'lighting.room_lux.points' is missing"),
        ("lighting.room_lux.points = [[5, 1], [5, 2]]", "lighting.room_lux: the times .* must increase"),
        ("lighting.backlight.points = [[0, 80]]", "backlight must stay between 0 and 1"),
        ("takeover_seconds = 60", "less than seconds"),
        ("people = 1000\nseconds = 3600", "samples, over the limit"),
        ("people = 1000\nvideo.seconds = 60", "frames, over the limit"),
        ('video.portraits = ["a\\u0000"]', "must be a path"),
        ("", "is empty"),
        ("# people = 3\n", "is empty"),
        ("people = ", "is not TOML"),
        (b"\xff\xfe", "is not TOML"),
        pytest.param("a = " + "[" * 5000, "is not TOML", id="nested"),
        pytest.param("#" * (MOST_BYTES + 1), "too long", id="huge"),
    ],
)
def test_a_fault_is_named_with_its_file(read, text, complaint):
    with pytest.raises(BadInputError, match=rf"mine\.toml.*{complaint}"):
        read(text)


def test_an_unknown_name_gets_the_nearest_built_in():
    with pytest.raises(BadInputError, match="The nearest is 'workday'"):
        load_scenario("workdays")


@pytest.mark.parametrize("name", sorted(path.stem for path in BUILT_IN.glob("*.toml")))
def test_each_built_in_loads_and_is_in_the_help(name):
    from gazekey_sim.simulate.command import simulate

    assert load_scenario(name, seed=9).seed == 9
    assert name in simulate.help


@dataclass(frozen=True)
class Sweep:
    file: Path
    levels: dict[str, tuple[Annotated[int, Between(0, 9)], ...]] = field(default_factory=dict)


def test_other_packages_can_bring_their_own_classes(tmp_path):
    (tmp_path / "sweep.toml").write_text('file = "a"\nlevels.skill = [1, 2]')
    assert load(Sweep, "sweep", tmp_path) == Sweep(tmp_path / "a", {"skill": (1, 2)})
    with pytest.raises(BadInputError, match=r"levels.skill\[1\] must be from 0 to 9"):
        build(Sweep, {"file": "a", "levels": {"skill": [10]}})


KEYS = st.sampled_from(
    ["like", *(each.name for kind in (Scenario, Tracker, Lighting, Schedule, Video) for each in fields(kind))]
)
VALUES = st.recursive(
    st.booleans() | st.integers() | st.floats() | st.text(max_size=5) | st.dates(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=2),
    max_leaves=5,
)


@given(st.sampled_from([Scenario, Tracker, Lighting, Schedule, Video]), st.data())
def test_any_table_is_either_read_or_refused_in_words(kind, data):
    keys = st.sampled_from([each.name for each in fields(kind)])
    with contextlib.suppress(BadInputError):
        assert isinstance(build(kind, data.draw(st.dictionaries(keys, VALUES, max_size=2))), kind)
