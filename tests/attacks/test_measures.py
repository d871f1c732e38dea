import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gazekey_attacks.kinds import BUILT_IN
from gazekey_attacks.planning.plan import Case, Gate
from gazekey_attacks.reports.counts import Counts
from gazekey_attacks.reports.gates import judge
from gazekey_attacks.reports.spread import SCALES, Scores, Times, equal_error
from gazekey_attacks.reports.standards import Standards
from gazekey_attacks.reports.tally import Tally
from gazekey_attacks.trial import Result, Row
from gazekey_eval.measures.eer import eer
from gazekey_eval.measures.rates import interval


def counted(attempts):
    counts = Counts()
    for victim, attacker, hit in attempts:
        counts.add((victim, attacker), bool(hit))
    return counts


def case(kind, **more):
    return Case(kind, BUILT_IN[kind](), "signal", **more)


def rows(*results):
    return [Row(trial, 1, trial, 99, {}, result) for trial, result in enumerate(results)]


@given(st.lists(st.tuples(st.integers(0, 4), st.none() | st.integers(5, 8), st.booleans()), min_size=1))
def test_repeated_people_never_narrow_an_interval(attempts):
    rate = counted(attempts).rate()
    low, high = interval(rate["count"], rate["of"])
    assert 0 <= rate["low"] <= low + 1e-9
    assert high - 1e-9 <= rate["high"] <= 1


def test_blind_attempts_count_one_by_one():
    counts = counted([(n % 5, None, False) for n in range(1000)])
    assert counts.rate(independent=True)["high"] == pytest.approx(interval(0, 1000)[1])
    assert counts.rate()["high"] == pytest.approx(interval(0, 5)[1])


@pytest.mark.parametrize("varying", [0, 1], ids=["victims", "attackers"])
def test_intervals_cover_the_truth_when_people_differ(varying):
    rng, covered, covered_naively = np.random.default_rng(0), 0, 0
    pairs = np.array([(victim, attacker) for victim in range(20) for attacker in range(20)])
    for _ in range(150):
        hits = rng.random(len(pairs)) < rng.beta(0.6, 1.4, 20)[pairs[:, varying]]
        rate = counted(np.column_stack([pairs, hits]).tolist()).rate()
        low, high = interval(rate["count"], rate["of"])
        covered += rate["low"] <= 0.3 <= rate["high"]
        covered_naively += low <= 0.3 <= high
    assert covered >= 138
    assert covered_naively < 100


def test_the_binned_eer_is_the_exact_one():
    rng = np.random.default_rng(0)
    drawn, sides = rng.normal([[3], [0]], 1.5, (2, 2000)), [Scores(SCALES["eyes"]) for _ in range(2)]
    for side, scores in zip(sides, drawn, strict=True):
        for number, score in enumerate(scores):
            side.add(number % 20, score)
    found = equal_error(*sides)
    assert found.value == pytest.approx(eer(*drawn), abs=0.001)
    assert found.low < found.value < found.high


def test_a_session_that_never_locks_has_no_time_to_lock():
    times = Times()
    for seconds in (8, 9, 30):
        times.add(seconds)
    assert (times.quantile(0.5), times.quantile(0.5, of=6), times.quantile(0.9, of=6)) == (9, 30, None)


def test_each_iso_measure_counts_its_own_attempts():
    standards = Standards(face_threshold=0.45)
    near, far = {"face_score": -0.2}, {"face_score": -0.7}
    unseen, passed = Result("no-face", 0), Result("accepted", 2, **near)
    unknown, unfollowed = Result("not-recognised", 1, **far), Result("not-followed", 5, **near)
    standards.add(case("genuine"), rows(unseen, unknown, unfollowed, passed, passed))
    standards.add(case("impostor"), rows(unseen, unknown, unfollowed, passed))
    standards.add(case("puppet"), rows(passed))
    found = {name: (rate["count"], rate["of"]) for name, rate in standards.facts()["signal"].items()}
    assert found == {
        "FTA": (1, 5),
        "FNMR": (1, 4),
        "FRR": (3, 5),
        "BPCER": (1, 3),
        "FMR": (2, 3),
        "FAR": (1, 4),
    }
    tally = Tally(case("puppet"))
    tally.add(rows(unseen, unknown, unfollowed, passed))
    assert [tally.facts()[name]["rate"] for name in ("apcer", "iapar")] == [1 / 2, 1 / 4]


@pytest.mark.parametrize(
    ("limits", "planned", "passed"),
    [
        ({"max_accepts": 4}, 10, True),
        ({"max_accepts": 3}, 10, False),  # counts add up
        ({"max_rate": 0.3}, 10, True),
        ({"max_rate": 0.25}, 10, False),  # although the mean is 0.2
        ({"min_rate": 0.1}, 10, True),
        ({"min_rate": 0.15}, 10, False),
        ({"max_accepts": 4}, 11, False),  # a trial is missing
    ],
)
def test_gates(limits, planned, passed):
    results = []
    for kind, wins in (("photo", 1), ("replay", 3), ("genuine", 10)):
        tally = Tally(case(kind, trials=planned))
        tally.add(rows(*(Result("accepted" if n < wins else "not-followed", 1) for n in range(10))))
        results.append((tally.case, tally.facts()))
    assert judge(Gate("gate", ("pho*", "replay"), **limits), results)["passed"] is passed
