import csv
import itertools
import json
import shutil

import pytest
from click.testing import CliRunner

from gazekey.cli import main
from gazekey_attacks.planning.campaign_file import read_campaign
from gazekey_attacks.reports.report import write_report
from gazekey_attacks.running.folder import Pieces
from gazekey_attacks.running.groundwork import Groundwork
from gazekey_attacks.trial import Result, Row


class Run:
    def __init__(self, folder, status=None, output=""):
        self.folder, self.status, self.output = folder, status, output

    @property
    def page(self):
        return (self.folder / "report.html").read_text()

    @property
    def report(self):
        return json.loads((self.folder / "report.json").read_text())

    @property
    def rows(self):
        with (self.folder / "trials.csv").open() as file:
            return list(csv.DictReader(file))

    @property
    def failed_gates(self):
        return [gate["name"] for gate in self.report["gates"] if not gate["passed"]]


@pytest.fixture(scope="session")
def run_campaign():
    def run(file, folder, *options):
        jobs = [] if {"--jobs", "--scheduler"} & set(options) else ["--jobs", "1"]
        arguments = ["campaign", "run", str(file), "--out", str(folder), *jobs, *options]
        result = CliRunner().invoke(main, arguments, catch_exceptions=False)
        return Run(folder, result.exit_code, result.output)

    return run


@pytest.fixture(scope="session")
def ci(models, run_campaign, once):
    """The built-in campaign, run once."""
    return Run(**once("ci", lambda folder: vars(run_campaign("ci", folder / "ci", "--jobs", "2"))))


@pytest.fixture(scope="session")
def ground(ci):
    return Groundwork(read_campaign("ci"), Pieces(ci.folder / "progress"))


@pytest.fixture(scope="session")
def prepared(ci, run_campaign):
    """Starts a run of a campaign with the people of `ci`, and spares it their enrolment."""

    def prepare(file, folder):
        run_campaign(file, folder, "--max-seconds", "0")
        for pattern in ("victim-*", "strangers-*"):
            for piece in (ci.folder / "progress").glob(pattern):
                shutil.copy(piece, folder / "progress")
        return folder

    return prepare


@pytest.fixture
def write(tmp_path):
    def write(text, name="campaign.toml"):
        (tmp_path / name).write_text(text)
        return tmp_path / name

    return write


@pytest.fixture
def made_up(write, tmp_path):
    """Reports on a campaign whose trials end as `outcomes` says: one function, or one for each case.

    For a trial's number it gives the attempt that gets in (0 for none), a Result, or None if it never ran.
    """
    folders = (tmp_path / f"made-up-{number}" for number in itertools.count())

    def attempts(case, outcome):
        if outcome is None or isinstance(outcome, Result):
            return [outcome] if outcome else []
        refusals = [Result("not-followed", 4.0)] * (outcome - 1 if outcome else case.tries)
        return refusals + [Result("accepted", 3.0)] * bool(outcome)

    def rows(case, outcome_of, people):
        return [
            Row(trial, attempt, trial % people, None, {}, result)
            for trial in range(case.trials)
            for attempt, result in enumerate(attempts(case, outcome_of(trial)), 1)
        ]

    def made_up(text, outcomes, people=3):
        campaign = read_campaign(write(f"people = {people}\n{text}"))
        each = [outcomes] * len(campaign.cases) if callable(outcomes) else outcomes
        played = [
            (case, rows(case, one, people), None) for case, one in zip(campaign.cases, each, strict=True)
        ]
        (folder := next(folders)).mkdir()
        write_report(folder, campaign, played, {"failure_to_enrol": None, "study": []}, [])
        return Run(folder)

    return made_up
