import ast
import itertools
from pathlib import Path

import pytest

from gazekey.auth.evidence import Answer, Evidence, Reason
from gazekey.auth.liveness.checks import CHECKS
from gazekey.auth.policy import LEVELS, STANDARD, Policy
from gazekey.auth.verdict import decide
from gazekey.common import settings
from gazekey.common.outcome import Status

ANSWERS = [*Answer, None]
MISSING = "missing"
ALL_PASSED = dict.fromkeys(CHECKS, Answer.PASSED)


def test_of_every_mix_of_answers_only_one_matches():
    matches = []
    for answers in itertools.product([*ANSWERS, MISSING], repeat=len(CHECKS)):
        checks = {name: answer for name, answer in zip(CHECKS, answers, strict=True) if answer is not MISSING}
        for one_track, face, freshness, objection in itertools.product(
            [True, False], ANSWERS, ANSWERS, [None, Reason.UNFINISHED]
        ):
            seen = Evidence(one_track, face, freshness, checks, objection)
            if decide(seen, STANDARD).status is not Status.NO_MATCH:
                matches.append(seen)
    assert matches == [Evidence(True, Answer.PASSED, Answer.PASSED, ALL_PASSED)]


@pytest.mark.parametrize("reason", Reason)
def test_an_objection_refuses_in_its_own_words(reason):
    outcome = decide(Evidence(True, Answer.PASSED, Answer.PASSED, ALL_PASSED, reason), STANDARD)
    assert (outcome.status, outcome.details["reason"]) == (Status.NO_MATCH, reason)


@pytest.mark.parametrize("invalid", [True, 1, "passed"])
def test_what_only_looks_like_a_pass_is_none(invalid):
    for seen in (
        Evidence(True, invalid, Answer.PASSED, ALL_PASSED),
        Evidence(True, Answer.PASSED, invalid, ALL_PASSED),
        Evidence(True, Answer.PASSED, Answer.PASSED, {**ALL_PASSED, "skin": invalid}),
    ):
        assert decide(seen, STANDARD).status is Status.NO_MATCH


def test_a_failed_check_is_named_before_an_open_one():
    seen = Evidence(True, Answer.PASSED, Answer.PASSED, {"light": None, "eyes": Answer.FAILED})
    assert decide(seen, STANDARD).message == CHECKS["eyes"].advice


def test_a_check_that_does_not_exist_refuses():
    seen = Evidence(True, Answer.PASSED, Answer.PASSED, ALL_PASSED)
    assert decide(seen, Policy(checks=("pulse",))).status is Status.NO_MATCH


def test_every_level_that_a_setting_can_name_has_every_check():
    assert tuple(LEVELS) == settings.LEVELS
    assert all(set(policy.checks) == set(CHECKS) for policy in LEVELS.values())


def test_no_other_code_makes_a_match():
    """Elsewhere `Status.MATCH` is only compared, or is a key."""
    root, makers = Path(__file__).parents[3], []
    for file in [*root.glob("engine/**/*.py"), *root.glob("pam_module/**/*.py")]:
        nodes = list(ast.walk(ast.parse(file.read_text())))
        compared = [part for node in nodes if isinstance(node, ast.Compare) for part in ast.walk(node)]
        keys = [key for node in nodes if isinstance(node, ast.Dict) for key in node.keys]
        uses = [node for node in nodes if isinstance(node, ast.Attribute) and node.attr == "MATCH"]
        makers += [file.name for node in uses if node not in compared + keys]
    assert makers == ["verdict.py"]
