import contextlib
import math
import re
import signal
import subprocess
import sys
import time
import tracemalloc
from dataclasses import replace

import pytest
from distributed import LocalCluster
from hypothesis import given
from hypothesis import strategies as st

from gazekey.common.errors import BadInputError
from gazekey_attacks.kinds.prints import Photo
from gazekey_attacks.planning.campaign_file import read_campaign
from gazekey_attacks.planning.plan import Case
from gazekey_attacks.reports import report
from gazekey_attacks.running import identity, workers
from gazekey_attacks.running.batch import batches
from gazekey_attacks.running.folder import claim
from gazekey_attacks.trial import Result, Row

CAMPAIGN = """
people = 3
strangers = 25
attack = [
  { kind = "genuine", level = "signal", trials = 30 },
  { kind = "genuine", level = "video", trials = 1 },
  { kind = "replay", level = "signal", trials = 30, tries = 2 },
  { kind = "lamp", level = "signal", goal = "session", trials = 1 },
]
"""


def results(run):
    assert run.status == 0, run.output
    names = ("trials.csv", "report.json", "report.html", "junit.xml", "scores/freshness-signal.csv")
    return {name: re.sub(rb"\d{4}-\d\d-\d\d", b"DATE", (run.folder / name).read_bytes()) for name in names}


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    path = tmp_path_factory.mktemp("file") / "small.toml"
    path.write_text(CAMPAIGN)
    return path


@pytest.fixture(scope="module")
def on_one_core(file, prepared, run_campaign, tmp_path_factory):
    return results(run_campaign(file, prepared(file, tmp_path_factory.mktemp("one"))))


def cluster(**options):
    """Dask opens its health endpoints even without a dashboard, so they get a free port on loopback."""
    quiet = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    return LocalCluster(host="127.0.0.1", dashboard_address=None, scheduler_kwargs=quiet, **options)


def test_two_cores_give_the_same_files(file, prepared, run_campaign, on_one_core, tmp_path):
    assert results(run_campaign(file, prepared(file, tmp_path), "--jobs", "2")) == on_one_core


@pytest.mark.slow
def test_a_dask_cluster_gives_the_same_files(file, prepared, run_campaign, on_one_core, tmp_path):
    with cluster(n_workers=2, threads_per_worker=1) as dask:
        run = run_campaign(file, prepared(file, tmp_path), "--scheduler", dask.scheduler_address)
        with dask.get_client() as client:
            done = client.run(lambda dask_worker: dask_worker.state.executed_count)
    assert results(run) == on_one_core
    assert [count > 0 for count in done.values()] == [True, True]


@pytest.mark.parametrize(("n_workers", "told"), [(0, "has no workers"), (1, "--nthreads 1")])
def test_an_unfit_cluster_is_refused(file, run_campaign, tmp_path, monkeypatch, n_workers, told):
    monkeypatch.setattr(workers, "CONNECT_SECONDS", 1 + 9 * n_workers)
    with cluster(n_workers=n_workers, threads_per_worker=2, processes=False, protocol="tcp") as dask:
        run = run_campaign(file, tmp_path, "--scheduler", dask.scheduler_address)
    assert (run.status, told in run.output) == (1, True)


def test_a_killed_run_carries_on(file, prepared, run_campaign, on_one_core, tmp_path):
    progress = prepared(file, tmp_path) / "progress"
    before = set(progress.glob("*.json"))
    command = [sys.executable, "-m", "gazekey", "campaign", "run", file, "--out", tmp_path, "--jobs", "2"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        while process.poll() is None and not set(progress.glob("*.json")) - before:
            time.sleep(0.005)
        process.kill()
        process.communicate(timeout=60)  # the pipe closes once the workers have gone too
    assert process.returncode == -signal.SIGKILL
    kept = {piece: piece.stat().st_ino for piece in progress.glob("*.json")}
    assert results(run_campaign(file, tmp_path)) == on_one_core
    assert {piece: piece.stat().st_ino for piece in kept} == kept
    assert len(before) < len(kept) < len(list(progress.glob("*.json")))


def test_a_part_of_a_campaign_cannot_pass(file, prepared, run_campaign, tmp_path):
    run = run_campaign(file, prepared(file, tmp_path), "--only", "replay*")
    assert (run.status, run.failed_gates) == (1, ["Every trial ran"])
    assert {row["species"] for row in run.rows} == {"replay"}


def test_another_run_is_never_overwritten(file, run_campaign, tmp_path):
    run_campaign(file, tmp_path, "--max-seconds", "0")
    before = (tmp_path / "report.json").read_bytes()
    run = run_campaign(file, tmp_path, "--seed", "1")
    assert (run.status, "another campaign, seed or code" in run.output) == (2, True)
    assert (tmp_path / "report.json").read_bytes() == before


def test_results_of_other_code_are_not_resumed(file, run_campaign, tmp_path, monkeypatch):
    run_campaign(file, tmp_path, "--max-seconds", "0")
    monkeypatch.setattr(identity, "_own_code", lambda: "edited")
    assert run_campaign(file, tmp_path, "--max-seconds", "0").status == 2


def test_a_folder_in_other_use_is_refused(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(BadInputError, match="holds no campaign"), claim(tmp_path, {}):
        pass
    assert [path.name for path in tmp_path.iterdir()] == ["notes.txt"]
    with contextlib.ExitStack() as stack:
        stack.enter_context(claim(tmp_path / "run", {}))
        with pytest.raises(BadInputError, match="Another campaign is running"):
            stack.enter_context(claim(tmp_path / "run", {}))


def test_a_damaged_piece_is_named(file, prepared, run_campaign, tmp_path):
    (prepared(file, tmp_path) / "progress" / "victim-1.json").write_text("{")
    run = run_campaign(file, tmp_path)
    assert (run.status, "victim-1.json is damaged" in run.output) == (2, True)


@given(st.integers(1, 300), st.lists(st.integers(0, 50), min_size=1, max_size=9, unique=True))
def test_batches_hold_each_trial_once_and_share_them_evenly(trials, victims):
    made = list(batches(Case("photo", Photo(), "video", trials=trials), victims))
    assert sorted(trial for batch in made for trial in batch.trials) == list(range(trials))
    assert len({batch.name for batch in made}) == len(made)
    shares = [sum(len(batch.trials) for batch in made if batch.victim == victim) for victim in victims]
    assert max(shares) - min(shares) <= 1


@pytest.mark.slow
def test_a_report_takes_no_more_memory_for_more_trials(file, tmp_path, monkeypatch):
    monkeypatch.setattr(report, "page", lambda *_: "")  # its charts would hide the growth
    campaign = read_campaign(file)

    def peak(count):
        rows = (
            [
                Row(n, 1, n % 3, None, {}, Result("not-followed", 4.0, freshness_score=-n % 997 / 50))
                for n in part
            ]
            for part in (range(first, first + 500) for first in range(0, count, 500))
        )
        tracemalloc.start()
        report.write_report(tmp_path, campaign, ((campaign.cases[2], each, None) for each in rows), {}, [])
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    peak(500)  # fills the libraries' caches
    few, many = peak(2000), peak(80_000)  # far apart, since a peak varies by tens of kB from run to run
    assert many - few < 78_000 * 4


def test_a_sweep_reaches_the_engines_security(write, prepared, run_campaign, tmp_path):
    file = write("""
        people = 3
        attack = [{ kind = "genuine", level = "signal", trials = 6, sweep.security = ["standard", "strict"] }]
        strangers = 25
    """)
    rows = [
        row for row in run_campaign(file, prepared(file, tmp_path / "run")).rows if row["accepted"] == "1"
    ]
    standard, strict = (
        min(float(row["freshness_score"]) for row in rows if level in row["case"])
        for level in ("standard", "strict")
    )
    assert standard < -math.log(replace(read_campaign(file), security="strict").policy.alpha) <= strict
