import json

import pytest
from click.testing import CliRunner

from gazekey.cli import main


def run(line):
    result = CliRunner().invoke(main, [*line.split(), "--json"], catch_exceptions=False)
    return json.loads(result.stdout)


@pytest.fixture(scope="module")
def login(models):
    return run("evaluate logins --people 1 --jobs 1")


@pytest.mark.slow
def test_an_unseen_person_logs_in(login):
    assert login["accepted"] == 1


@pytest.mark.slow
@pytest.mark.xfail(strict=True, raises=AssertionError, reason="logins miss their target: see docs/results.md")
def test_that_login_is_short_on_the_virtual_clock(login):
    assert login["median_seconds"] < 4


@pytest.mark.slow
def test_a_watch_spares_the_owner_and_locks_strangers_out(models):
    facts = run("evaluate watch --people 1 --hours 0.01 --signal-hours 0.2 --veils 1 --takeovers 1 --jobs 1")
    assert (facts["locks"], facts["signal"]["hours"], facts["signal"]["warnings"]) == (0, 0.2, 0)
    assert facts["light"]["unanswered"] == 0
    assert max(facts[kind]["worst_seconds"] for kind in ("ignore", "answer")) < 30


@pytest.mark.slow
def test_the_benchmark_runs_and_the_engine_is_small(models):
    assert 50 < run("bench --logins 1")["engine_peak_mb"] < 300
