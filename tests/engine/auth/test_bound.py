"""The replay bound, where it can fail: loose alphas, the whole state machine, and cunning blind attackers.

Each attacker wears the owner's face and knows every target whose successor is already showing.
"""

import copy

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import binomtest

from gazekey.auth.challenge import freshness
from gazekey.auth.challenge.freshness import DrawKind, FreshnessTest, choose_secretly
from gazekey.auth.challenge.targets import DOTS, TargetPool
from gazekey.auth.evidence import Answer
from gazekey.auth.liveness.checks import CHECKS
from gazekey.auth.policy import STANDARD, Policy
from gazekey.common.outcome import Status
from support.eyes import AREA, DISTANCE, LOOK, attempt, degrees, follower

POOL = TargetPool.on_display(AREA, DISTANCE)
TIMING = LOOK.timing


def step_of(now, shown):
    """The number of the step whose window is open, and the places of the steps before it."""
    step = sum(time + TIMING.opens <= now for time, _ in shown) - 1
    return step, [int(np.abs(DOTS - dot).sum(axis=1).argmin()) for _, dot in shown[: max(step, 0)]]


def per_step(decide):
    """Makes eyes from `decide(earlier places, rng, memory)`, which is asked once a step."""

    def strategy(rng):
        choices, memory = {}, {}

        def eyes(now, shown):
            step, earlier = step_of(now, shown)
            if step < 0:
                return degrees((0, 0))
            if step not in choices:
                choices[step] = decide(earlier, rng, memory)
            return choices[step]

        return eyes

    return strategy


def draw(earlier, rng):
    return rng.choice(len(DOTS), p=POOL.chances_after(earlier[-1] if earlier else None))


def stare(rng):
    return lambda now, shown: degrees((1, 1))


def sweep(rng):
    speed, phase = rng.uniform(1, 12, 2), rng.uniform(0, 7, 2)
    return lambda now, shown: degrees(np.sin(speed * now + phase))


@per_step
def guess(earlier, rng, memory):
    return POOL.degrees[draw(earlier, rng)]


@per_step
def farthest_corner(earlier, rng, memory):
    return degrees(-np.sign(DOTS[earlier[-1]] + 1e-9) if earlier else (1, 1))


@per_step
def stay_on_the_last_dot(earlier, rng, memory):
    """Bets on the places that the draw excludes."""
    return POOL.degrees[earlier[-1]] if earlier else None


@per_step
def blink_until_the_odds_are_best(earlier, rng, memory):
    chances = POOL.chances_after(earlier[-1] if earlier else None)
    return POOL.degrees[draw(earlier, rng)] if np.count_nonzero(chances) < 62 else None


@per_step
def press_a_lucky_guess(earlier, rng, memory):
    """Blinks to keep a winning bet's evidence, then bets again."""
    lucky = earlier and np.hypot(*(memory["bet"] - POOL.degrees[earlier[-1]])) < 4
    memory["bet"] = POOL.degrees[draw(earlier, rng)]
    return None if lucky and rng.random() < 0.3 else memory["bet"]


@per_step
def keep_the_same_offset(earlier, rng, memory):
    """Acts as if the first miss were the window's place, which is what the engine would learn."""
    if len(earlier) == 1:
        memory["offset"] = memory["first"] - POOL.degrees[earlier[0]]
    bet = POOL.degrees[draw(earlier, rng)] + memory.get("offset", 0)
    memory.setdefault("first", bet)
    return bet


def late_display(rng):
    """A display that holds each dot back one step, to eyes that follow it perfectly."""
    return lambda now, shown: (
        POOL.degrees[earlier[-1]] if (earlier := step_of(now, shown)[1]) else degrees((0, 0))
    )


def early_display(rng):
    """A display that shows dots of its own ahead of time, and switches within each window."""
    places = POOL.degrees[rng.integers(len(DOTS), size=200)]
    return lambda now, shown: places[int(now / 0.07)]


STRATEGIES = [
    stare, sweep, guess, farthest_corner, stay_on_the_last_dot, blink_until_the_odds_are_best,
    press_a_lucky_guess, keep_the_same_offset, late_display, early_display,
]  # fmt: skip
NAMES = "stare sweep guess corner stay blink press offset late early".split()  # noqa: SIM905


def accepts(strategy, alpha, trials, checks=()):
    rng = np.random.default_rng(5)
    outcomes = (
        attempt(strategy(rng), rng, policy=Policy(alpha, checks=checks), fps=15)[0] for _ in range(trials)
    )
    return sum(outcome.status is Status.MATCH for outcome in outcomes)


@pytest.mark.parametrize("strategy", STRATEGIES, ids=NAMES)
@pytest.mark.parametrize(
    ("alpha", "trials"),
    [
        (0.1, 200),
        (0.01, 400),
        pytest.param(0.1, 4000, marks=pytest.mark.slow),
        pytest.param(0.01, 4000, marks=pytest.mark.slow),
    ],
)
def test_blind_attackers_stay_under_alpha(strategy, alpha, trials):
    accepted = accepts(strategy, alpha, trials)
    print(f"{accepted} of {trials} at alpha {alpha}")
    assert binomtest(accepted, trials, alpha, alternative="greater").pvalue > 0.01


@pytest.mark.parametrize(
    "strategy", [guess, press_a_lucky_guess, late_display], ids=["guess", "press", "late"]
)
def test_the_bound_holds_with_tints_and_a_turn_whose_checks_all_pass(strategy, monkeypatch):
    for check in CHECKS.values():
        monkeypatch.setattr(check, "answer", lambda self: Answer.PASSED)
    assert attempt(follower, np.random.default_rng(0), policy=STANDARD)[0].status is Status.MATCH
    accepted = accepts(strategy, 0.1, 100, STANDARD.checks)
    assert binomtest(accepted, 100, 0.1, alternative="greater").pvalue > 0.01


def test_these_attackers_expose_a_scorer_that_overrates(monkeypatch):
    monkeypatch.setattr(freshness, "FORGIVENESS", 0.0)
    honest = freshness._Draw
    monkeypatch.setattr(freshness, "_Draw", lambda target, chances, jumps: honest(target, chances / 3, jumps))
    assert binomtest(accepts(guess, 0.1, 200), 200, 0.1, alternative="greater").pvalue < 0.01


gaze = st.tuples(st.floats(-60, 60), st.floats(-60, 60)).map(np.array)


@given(st.lists(st.tuples(st.none() | gaze, st.floats(0, 0.999)), max_size=5), gaze)
def test_a_step_is_worth_exactly_one_on_average(history, response):
    """The bound's premise, summed over every target, after any history."""
    offered, forced = [], []

    def choose(chances, kind):
        offered.append(chances)
        return forced[-1] if forced else int(np.searchsorted(chances.cumsum(), luck, "right"))

    test = FreshnessTest(POOL, np.array([0.7, 0.9]), choose=choose)
    for seen, luck in [*history, (None, 0.5)]:  # noqa: B007
        test.draw()
        test.score(seen)
    copy.deepcopy(test).draw()
    chances, mean = offered[-1], 0.0
    for target in np.flatnonzero(chances):
        forced.append(target)
        branch = copy.deepcopy(test)
        branch.draw()
        branch.score(response)
        mean += chances[target] * np.exp(branch.evidence - test.evidence)
    assert mean == pytest.approx(1, abs=1e-9)


def test_the_secret_draw_follows_the_stated_chances():
    chances = np.array([0.7, 0, 0.3, 0])
    counts = np.bincount([choose_secretly(chances, DrawKind.DOT) for _ in range(4000)], minlength=4)
    assert counts[1] == counts[3] == 0
    assert binomtest(int(counts[0]), 4000, 0.7).pvalue > 1e-9


@settings(max_examples=10)
@given(st.lists(st.tuples(gaze, gaze), min_size=2, max_size=5))
def test_a_step_of_several_readings_is_worth_exactly_one_too(responses):
    offered, forced = [], []

    def choose(chances, kind):
        offered.append(chances)
        return forced[-1] if forced else int(chances.argmax())

    test = FreshnessTest(POOL, np.array([[0.7, 0.9], [3.0, 2.0]]), choose=choose)
    for earlier in responses[:-1]:
        test.draw()
        test.score(np.array(earlier))
    copy.deepcopy(test).draw()
    chances, mean = offered[-1], 0.0
    for target in np.flatnonzero(chances):
        forced.append(target)
        branch = copy.deepcopy(test)
        branch.draw()
        branch.score(np.array(responses[-1]))
        mean += chances[target] * np.exp(branch.evidence - test.evidence)
    assert mean == pytest.approx(1, abs=1e-9)
