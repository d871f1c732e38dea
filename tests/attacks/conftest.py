import csv
import json
import shutil

import pytest
from click.testing import CliRunner

from gazekey.cli import main
from gazekey_attacks.planning.campaign_file import read_campaign
from gazekey_attacks.running.folder import Pieces
from gazekey_attacks.running.groundwork import Groundwork


class Run:
    def __init__(self, folder, result):
        self.folder, self.status, self.output = folder, result.exit_code, result.output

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
        return Run(folder, CliRunner().invoke(main, arguments, catch_exceptions=False))

    return run


@pytest.fixture(scope="session")
def ci(models, run_campaign, tmp_path_factory):
    """The built-in campaign, run once."""
    return run_campaign("ci", tmp_path_factory.mktemp("ci"), "--jobs", "2")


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
