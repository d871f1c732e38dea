import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from matplotlib.figure import Figure
from scipy.special import ndtri

from gazekey_attacks.kinds import BUILT_IN
from gazekey_attacks.planning.plan import Case
from gazekey_attacks.reports import charts
from gazekey_attacks.reports.counts import Counts
from gazekey_attacks.reports.spread import SCALES, Scores, Times, det_curve, equal_error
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


@pytest.mark.parametrize("strangers", [None, 3, 25])
def test_more_strangers_do_not_make_up_for_three_victims(strangers):
    rate = counted([(n % 3, strangers and 3 + n // 3 % strangers, False) for n in range(60)]).rate()
    assert rate["effective"] <= 3
    assert rate["high"] == pytest.approx(0.71, abs=0.005)


def test_people_who_are_alike_narrow_an_interval():
    rate = counted([(n % 25, None, n % 100 < 50) for n in range(500)]).rate()
    assert rate["effective"] == pytest.approx(25 * 27 / 2)  # only the two added people differ
    assert (rate["low"], rate["high"]) == pytest.approx(interval(rate["effective"] / 2, rate["effective"]))


# Each draws the rates of some people, around a mean.
SPREADS = {
    "alike": lambda rng, mean, people: np.full(people, mean),
    "beta": lambda rng, mean, people: rng.beta(2 * mean, 2 * (1 - mean), people),
    "all or nothing": lambda rng, mean, people: rng.random(people) < mean,
    "a few always fall": lambda rng, mean, people: np.maximum(
        rng.random(people) < mean / 2, mean / (2 - mean)
    ),
}


@pytest.mark.parametrize("spread", SPREADS)
@pytest.mark.parametrize(
    ("victims", "attackers", "varying", "truth", "tries"),
    [
        (3, 20, "victims", 0.2, 1),
        (25, 1, "victims", 0.03, 1),
        (25, 1, "victims", 0.5, 1),
        (25, 1, "victims", 0.2, 5),
        (20, 3, "attackers", 0.2, 1),
        (8, 8, "both", 0.3, 1),
    ],
)
def test_intervals_cover_the_truth(spread, victims, attackers, varying, truth, tries):
    """With `tries`, people stop when they win, so those who lose make most of the attempts."""
    rng, runs, covered = np.random.default_rng(0), 250, 0

    def chances(victims, attackers):
        means = {"victims": (truth, 1), "attackers": (1, truth), "both": (truth**0.5, truth**0.5)}[varying]
        sides = zip(means, (victims, attackers), strict=True)
        return np.outer(*(SPREADS[spread](rng, mean, n) if mean < 1 else np.ones(n) for mean, n in sides))

    def play(chance):
        won_at = rng.geometric(chance.clip(1e-9, 1), (8, *chance.shape))
        return (won_at <= tries).sum(axis=0), won_at.clip(1, tries).sum(axis=0)

    per_attempt = np.divide(*map(np.sum, play(chances(50_000, 1)))) if tries > 1 else truth
    for _ in range(runs):
        counts, (wins, attempts) = Counts(), play(chances(victims, attackers))
        for (victim, attacker), won in np.ndenumerate(wins):
            counts.add(
                (victim, attacker if attackers > 1 else None), int(won), int(attempts[victim, attacker])
            )
        rate = counts.rate()
        covered += rate["low"] <= per_attempt <= rate["high"]
    assert covered / runs >= 0.93  # 95%, less the error of so few runs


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
    assert (times.quantile(0.5), times.quantile(0.5, of=5), times.quantile(0.5, of=6)) == (9, 30, None)
    assert Times().quantile(0.5) is None


@given(st.lists(st.integers(0, 6000).map(lambda n: n / 100), min_size=1), st.sampled_from([0.5, 0.9]))
@example([3.1, 4.3], 0.5)
def test_quantiles_are_numpys(seconds, share):
    times = Times()
    for each in seconds:
        times.add(each)
    assert times.quantile(share) == pytest.approx(np.quantile(seconds, share), abs=0.001)


def test_each_iso_measure_counts_its_own_attempts():
    standards = Standards()
    near, far = {"face_score": -0.2}, {"face_score": -0.7}
    unseen, passed = Result("no-face", 0), Result("accepted", 2, **near)
    unknown, unfollowed = Result("not-recognised", 1, **far), Result("not-followed", 5, **near)
    standards.add(case("genuine"), rows(unseen, unknown, unfollowed, passed, passed), 0.45)
    standards.add(case("impostor"), rows(unseen, unknown, unfollowed, passed), 0.45)
    standards.add(case("puppet"), rows(passed), 0.45)
    found = {name: (rate["count"], rate["of"]) for name, rate in standards.facts()["signal"].items()}
    assert found == {
        "FTA": (1, 5),
        "FNMR": (1, 4),
        "FRR": (3, 5),
        "FRR per transaction": (3, 5),
        "FAR per transaction": (1, 4),
        "BPCER": (1, 3),
        "FMR": (2, 3),
        "FAR": (1, 4),
    }
    tally = Tally(case("puppet"))
    tally.add(rows(unseen, unknown, unfollowed, passed))
    assert [tally.facts()[name]["rate"] for name in ("apcer", "iapar", "non_response")] == [
        1 / 2,
        1 / 4,
        1 / 4,
    ]


def test_people_who_never_enrolled_are_in_no_error_rate():
    never, refused, passed = Result("not-enrolled", 0), Result("not-live", 4), Result("accepted", 3)
    standards, tally = Standards(), Tally(case("puppet"))
    standards.add(case("genuine"), rows(never, never, refused, passed), 0.45)
    tally.add(rows(never, never, refused, passed))
    assert [standards.facts()["signal"][name]["of"] for name in ("BPCER", "FRR", "FTA")] == [2, 2, 2]
    assert [tally.facts()[name]["rate"] for name in ("apcer", "iapar")] == [1 / 2, 1 / 2]


def test_a_det_curve_goes_no_further_than_its_scores():
    genuine, others = (np.bincount(each, minlength=10) for each in ([2, 5, 8], [1, 4, 6]))
    assert np.min(det_curve(genuine, others)) == pytest.approx(1 / 3)
    chart = Figure().subplots()
    charts.det(chart, {"impostor": det_curve(genuine, others)})
    assert min(chart.get_xlim()[0], chart.get_ylim()[0]) > ndtri(0.2)
    assert not np.size(det_curve(np.array([0, 3]), np.array([3, 0])))


def test_three_scores_that_do_not_overlap_prove_no_small_eer():
    sides = [Scores(SCALES["eyes"]) for _ in range(2)]
    for victim in range(3):
        sides[0].add(victim, 5)
        sides[1].add(victim, -5)
    found = equal_error(*sides)
    assert (found.value, round(found.high, 2)) == (0, 0.71)
