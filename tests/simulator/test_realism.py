from dataclasses import replace

import numpy as np
import pytest
from click.testing import CliRunner

from gazekey_sim.people.saccade import model
from gazekey_sim.realism import fit, identity, measures, tables
from gazekey_sim.realism.people import is_fitted
from gazekey_sim.realism.sets import DOTS, READING, REMOTE
from gazekey_sim.realism.shapes import take_apart
from gazekey_sim.tracker import Tracker
from gazekey_sim.traits import Traits
from gazekey_sim.world import Stint, World

EYELINK = Tracker.PRESETS["eyelink1000"]


@pytest.fixture(scope="module")
def data(gaze_manifest):
    return [gaze_manifest(name) for name in ("gazebase", "bioeye", "tobii120")][-1].parent.parent


def recorded(traits, task):
    return World([Stint(traits, task, 240)], tracker=EYELINK).record()


def test_the_measures_find_the_traits_that_were_put_in():
    traits = replace(Traits.of(0), reaction_seconds=0.3, fixation_seconds=0.33, reading_step_deg=4)
    reading, dots = (
        measures.of_reading(recorded(traits, "reading")),
        measures.of_dots(recorded(traits, "dots")),
    )
    assert reading["Fixation, ms"] == pytest.approx(330, rel=0.12)
    assert reading["Step along the line, deg"] == pytest.approx(4 * traits.saccade_gain, rel=0.12)
    assert dots["Reaction, to half the jump, ms"] == pytest.approx(
        300 + 500 * traits.saccade_seconds(12), rel=0.07
    )


def test_fitting_takes_apart_what_the_simulator_put_together():
    people = [Traits.of(person) for person in range(6)]
    found = []
    for traits in people:
        shapes = take_apart(recorded(traits, "reading"))
        found.append((shapes.wobble[shapes.jump.real > 0].mean(axis=0) @ model()["curves"].conj().T).real)
    given = np.array([np.reshape(traits.saccade_shape, (3, -1))[0, 1:] for traits in people])
    assert np.linalg.norm(np.array(found)[:, None] - given, axis=2).argmin(axis=1).tolist() == [*range(6)]


def test_about_half_of_the_people_are_fitted():
    assert 0.4 < np.mean([is_fitted(f"{number:03}") for number in range(400)]) < 0.6


def test_pupils_are_the_size_of_real_ones_in_light_and_follow_it_as_steeply(corpus):
    _, _, *lit = tables.pupil_against_light(corpus / "pupil-light-lazar2024", fitted=False)
    real, simulated = np.array([[float(cell.split()[0]) for cell in row[1:]] for row in lit]).T
    assert simulated == pytest.approx(real, rel=0.15)


@pytest.mark.slow
def test_noise_and_the_pupils_difference_wander_as_real_ones_do(data):
    real, simulated = (
        [measures.of_tracking(side.read(entry.file)) for entry in side.of("1")[:15]]
        for side in REMOTE.sides(data, fitted=False)
    )
    for name in ("Change of that step in 16 s, %", "Change of that difference in 8 s, %"):
        real_median, median = (np.nanmedian([each[name] for each in side]) for side in (real, simulated))
        assert 1 / 1.5 < median / real_median < 1.5, name


@pytest.mark.slow
@pytest.mark.parametrize("twins", [READING, DOTS], ids=["reading", "dots"])
def test_speeds_and_times_are_those_of_real_people(data, twins):
    real, simulated = (
        [tables.MEASURES[twins](side.read(entry.file)) for entry in side.of(twins.visits[0])]
        for side in twins.sides(data, fitted=False)
    )
    names = [name for name in real[0] if name.startswith(("Peak", "Reaction", "Fixation", "Miss"))]
    assert names
    for name in names:
        real_median, median = (np.nanmedian([each[name] for each in side]) for side in (real, simulated))
        assert median == pytest.approx(real_median, rel=0.15), name


@pytest.mark.slow
def test_logins_take_no_fewer_jumps_than_real_ones(data):
    _, *rows = tables.jumps_to_accept(data, fitted=False)
    real, simulated = np.array([[float(cell.split(",")[0]) for cell in row[1:]] for row in rows]).T
    assert (real <= simulated).all()
    assert (simulated <= real + 1).all()


@pytest.mark.slow
def test_the_baseline_errs_as_often_as_on_real_readers(data, monkeypatch):
    monkeypatch.setattr(identity, "CASES", dict([*identity.CASES.items()][:1]))
    *_, (_, real, simulated) = identity.rows(data, fitted=False, models=None)
    assert 1 / 1.5 < float(simulated.split("%")[0]) / float(real.split("%")[0]) < 1.5


@pytest.mark.slow
def test_the_fit_gives_the_shipped_model(data, tmp_path, monkeypatch):
    monkeypatch.setattr(fit, "MODEL_FILE", tmp_path / "saccades.npz")
    assert CliRunner().invoke(fit.fit, [str(data)], catch_exceptions=False).exit_code == 0
    with np.load(tmp_path / "saccades.npz") as fitted:
        assert fitted["mean"][:2] == pytest.approx(model()["mean"][:2], abs=0.03)
        new, shipped = (each["mean"][2:].reshape(3, -1)[:, 1:] @ each["curves"] for each in (fitted, model()))
    assert abs(new - shipped).max() < 0.15 * abs(shipped).max()
