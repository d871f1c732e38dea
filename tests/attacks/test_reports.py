import base64
import csv
import json
import re
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
from click.testing import CliRunner

from gazekey.cli import main

NAME = "=1+1 <script>alert(1)</script> \x1b[2J $\\frac$ ]]>"


def compare(*paths):
    return CliRunner().invoke(main, ["campaign", "compare", *map(str, paths)], catch_exceptions=False)


def test_names_stay_text_everywhere(write, prepared, run_campaign, tmp_path):
    name = json.dumps(NAME)
    file = write(f"""
        name = {name}
        people = 3
        strangers = 25
        attack = [
          {{ kind = "splice", level = "signal", trials = 3, species = {name}, settings.library = 20 }},
          {{ kind = "impostor", level = "signal", goal = "session", trials = 1, species = {name} }},
        ]
        gate = [{{ name = {name}, species = {name}, max_accepts = 0 }}]
    """)
    run = run_campaign(file, prepared(file, tmp_path / "run"))
    assert run.failed_gates == [NAME]
    page, shown = (run.folder / "report.html").read_text(), NAME.replace("\x1b", "\\x1b")
    assert "<script" not in page
    assert "&lt;script&gt;" in page
    charts = [ElementTree.fromstring(base64.b64decode(each)) for each in re.findall(r"base64,([^\"]*)", page)]
    assert any("<script>" in "".join(chart.itertext()) for chart in charts)
    assert ElementTree.parse(run.folder / "junit.xml").find(".//failure/..").get("name") == shown
    assert shown in run.output
    assert shown in compare(run.folder, run.folder).output
    for table in run.folder.rglob("*.csv"):
        cells = [cell for row in csv.reader(table.read_text().splitlines()) for cell in row]
        assert not [cell for cell in cells if cell.startswith("=")]
    assert not [file for file in run.folder.rglob("*.*") if b"\x1b" in file.read_bytes()]


def test_pyeer_reads_the_score_files_and_agrees(write, prepared, run_campaign, tmp_path):
    """So few faces do not overlap, so their saved scores are smeared before the report is made again."""
    file = write("""
        people = 3
        strangers = 25
        attack = [
          { kind = "genuine", level = "signal", trials = 300 },
          { kind = "impostor", level = "signal", trials = 300 },
        ]
    """)
    folder = run_campaign(file, prepared(file, tmp_path / "run")).folder
    for piece in (folder / "progress").glob("????????-*.json"):
        played = json.loads(piece.read_text())
        for trial, *_, result in played["rows"]:
            result[3] = round(result[3] - trial * 0.618 % 1.2, 4)
        piece.write_text(json.dumps(played))
    ours = next(each for each in run_campaign(file, folder).report["scores"] if each["score"] == "face")
    command = [Path(sys.executable).with_name("geteerinf"), "-p", folder / "scores", "-sp", tmp_path, "-np"]
    files = ["-g", "face-signal-genuine.txt", "-i", "face-signal-impostor.txt", "-e", "face", "-rf", "json"]
    subprocess.run([*command, *files], check=True, capture_output=True)
    theirs = json.loads((tmp_path / "pyeer_report.json").read_text())["Stats for face"]
    assert ours["eer"]["value"] > 0.05
    assert ours["eer"]["value"] == pytest.approx(theirs["EER"], abs=1 / 300)
