import hashlib
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from engine.continuous.made_up import OWNER, STRANGER, blind, reading, staring
from gazekey.common.errors import BadInputError, DamagedError
from gazekey.continuous.default import LARGEST_SHAPE_DRIFT, load_method
from gazekey.continuous.population import SHIPPED, load_network
from gazekey.continuous.traits import Trait
from gazekey.recordings.cuts import cut, splice
from gazekey.recordings.recording import Recording

METHOD = load_method()
PROFILE = METHOD.enrol(reading())


def score(profile, recording, method=METHOD):
    return method.score([profile], recording, recording.time[-1:], 20)[0, 0]


@pytest.mark.parametrize("rate", [60, 120, 250, 1000, 2000])
@pytest.mark.parametrize(("eyes", "pupil"), [(1, False), (2, True)])
def test_accepts_the_owner_and_scores_a_stranger_well_below(rate, eyes, pupil):
    tracker = {"rate": rate, "eyes": eyes, "pupil": pupil, "seconds": 12}
    profile = METHOD.enrol(reading(**tracker))
    own, other = (score(profile, reading(who, 1, **tracker)) for who in (OWNER, STRANGER))
    assert own > max(METHOD.threshold, other + 2)


def test_a_profile_serves_another_rate_and_other_columns():
    probe = reading(seed=1, rate=1000, eyes=2, pupil=True)
    assert score(PROFILE, probe) > METHOD.threshold > score(PROFILE, reading(STRANGER))


def test_a_window_sees_nothing_outside_itself():
    mine = reading(seed=1, seconds=10)
    flanked = splice([reading(STRANGER, seconds=5), mine, reading(STRANGER, seconds=5)], pause=0.004)
    inside = METHOD.score([PROFILE], flanked, np.array([15.0]), 10)
    assert inside[0, 0] == pytest.approx(score(PROFILE, mine), abs=0.05)


def test_a_score_depends_on_neither_the_other_profiles_nor_the_clock():
    probe, other = reading(seed=1), METHOD.enrol(reading(STRANGER, rate=60))
    late = replace(probe, time=probe.time + 1.7e9)
    together = METHOD.score([other, PROFILE], late, late.time[-1:], 20)
    assert together[:, 0] == pytest.approx([score(other, probe), score(PROFILE, probe)], abs=0.01)
    assert METHOD.enrol(late)["shape"] == pytest.approx(METHOD.enrol(probe)["shape"], abs=0.01)


def test_windows_without_saccades_have_no_score():
    scores = METHOD.score([PROFILE], blind(reading(pupil=True), 5, 12), np.array([5, 11, 18, 99]), 5)
    assert list(np.isnan(scores[0])) == [False, True, False, True]
    assert np.isnan(score(PROFILE, reading(rate=30)))


@pytest.mark.parametrize(
    ("recording", "reason"),
    [
        (staring(0), "has 0"),
        (staring(10), "has 0"),
        (blind(reading()), "has 0"),
        (reading(seconds=0.9), "at least 4 saccades"),
        (reading(rate=30), "at 30 Hz"),
    ],
)
def test_refuses_to_enrol_too_little(recording, reason):
    with pytest.raises(BadInputError, match=reason):
        METHOD.enrol(recording)


def test_the_pupil_counts_unless_turned_off():
    profile = METHOD.enrol(reading(pupil=True))
    same, other = reading(seed=1, pupil=True), reading(replace(OWNER, pupil=2.5), 1, pupil=True)
    assert score(profile, same) > score(profile, other) + 0.5
    without = load_method(use_pupil=False)
    assert score(profile, same, without) == score(profile, other, without)


@settings(max_examples=30)
@given(arrays(float, (40, 2, 3)), st.integers(0, 400))
def test_garbage_in_a_recording_leaves_the_score_finite(garbage, at):
    recording = reading(seconds=3, eyes=2, pupil=True)
    recording.gaze[at : at + 40], recording.pupil[at : at + 40] = garbage[..., :2], garbage[..., 2]
    recording = replace(
        recording, ambient_lux=np.resize(garbage, 750), screen_brightness=np.resize(garbage, 750)
    )
    assert np.isfinite(score(METHOD.enrol(reading(seconds=3, eyes=2, pupil=True)), recording))


def test_adapting_moves_toward_the_recording_but_never_far():
    profile = first = METHOD.enrol(reading(pupil=True))
    other = reading(STRANGER, seconds=8, pupil=True)
    for _ in range(40):
        profile = METHOD.adapt(profile, other)
    assert score(first, other) + 0.3 < score(profile, other)
    assert score(profile, other) < score(profile, reading(seed=1, pupil=True))
    assert np.linalg.norm(profile["shape"] - first["shape"]) < 1.1 * LARGEST_SHAPE_DRIFT
    drift = first["traits"][Trait.PUPIL_MM] - profile["traits"][Trait.PUPIL_MM]
    assert drift == pytest.approx(METHOD.population.trait_spreads[1, Trait.PUPIL_MM])


@pytest.mark.parametrize("nothing", [staring(0), staring(3), blind(reading(STRANGER)), reading(rate=30)])
def test_adapting_to_no_saccades_changes_nothing(nothing):
    adapted = METHOD.adapt(PROFILE, nothing)
    assert all(np.allclose(adapted[key], PROFILE[key], equal_nan=True) for key in PROFILE)


def test_a_profile_is_small_and_plain():
    assert sum(array.nbytes for array in PROFILE.values()) < 2500
    assert {array.dtype.kind for array in PROFILE.values()} <= {"f", "u"}


@pytest.mark.parametrize(
    ("profile", "reason"),
    [
        (PROFILE | {"model": np.zeros(32, np.uint8)}, "another population model"),
        ({"model": PROFILE["model"]}, "damaged"),
        (PROFILE | {"shape": PROFILE["shape"][:5]}, "damaged"),
        (PROFILE | {"noisiness": np.array(np.nan)}, "damaged"),
        (PROFILE | {"usual_score": np.array(np.nan)}, "damaged"),
        (PROFILE | {"weight": np.array(-8.0)}, "damaged"),
        (PROFILE | {"fingerprint": np.zeros(4)}, "damaged"),
    ],
)
def test_refuses_a_foreign_or_damaged_profile(profile, reason):
    with pytest.raises(DamagedError, match=reason):
        score(profile, cut(reading(), 0, 2))


@pytest.mark.parametrize(
    "damage",
    [
        {"format": np.array(99)},
        {"network": np.zeros(9, np.uint8)},
        {"centre.2": np.zeros(3)},
        {"centre.0": {}},
    ],
)
def test_refuses_a_damaged_or_pickled_model(damage, tmp_path):
    with np.load(SHIPPED) as model:
        np.savez(tmp_path / "model.npz", **{**model, **damage})
    with pytest.raises(BadInputError, match=r"model\.npz is not a population model"):
        load_method(tmp_path / "model.npz")


def test_one_sample_cannot_be_scored():
    assert np.isnan(score(PROFILE, Recording(np.zeros(1), np.zeros((1, 1, 2)))))


def test_noise_is_allowed_for_only_in_a_profile_that_records_it():
    noisy = METHOD.enrol(reading(noise=0.04))
    assert (PROFILE["noisiness"], noisy["noisiness"]) == (0, 1)
    without = {name: value for name, value in noisy.items() if name != "noisiness"}
    profiles = [noisy, without, noisy | {"noisiness": np.array(0.0)}]
    allowed, unrecorded, quiet = METHOD.score(profiles, reading(STRANGER, noise=0.04), np.array([20]), 20)
    assert unrecorded == pytest.approx(quiet)
    assert allowed < quiet - 0.5


def test_a_profile_of_version_0_4_still_serves():
    digest = bytes.fromhex("6e024f44c32190d830afaec1b11bd3c2d4a0340bfa663670ca9b1a79427d7f3e")
    stored = {name: value for name, value in PROFILE.items() if name not in ("weight", "fingerprint")}
    stored["model"] = np.frombuffer(digest, np.uint8)
    for profile in (stored, METHOD.adapt(stored, reading(seed=2))):
        assert score(profile, reading(seed=1)) > METHOD.threshold > score(profile, reading(STRANGER))


def test_a_model_of_format_1_gives_up_its_network_under_the_name_that_profiles_know(tmp_path):
    network, file = load_network(SHIPPED), tmp_path / "model.npz"
    np.savez(file, format=1, network=np.frombuffer(network.onnx, np.uint8))
    with pytest.raises(BadInputError, match="gazekey fit --networks"):
        load_method(file)
    assert load_network(file).onnx == network.onnx
    assert load_network(file).digest.tobytes() == hashlib.sha256(file.read_bytes()).digest()


def test_slow_trackers_that_seem_noisy_have_all_the_strangers_of_quiet_ones_and_more():
    for quiet, noisy in zip(METHOD.population.quiet[:2], METHOD.population.noisy[:2], strict=True):
        assert len(noisy.cohort_means) > len(quiet.cohort_means)
