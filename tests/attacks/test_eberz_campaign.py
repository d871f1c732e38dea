import pytest

from gazekey_attacks.eberz import lamp


@pytest.mark.slow
def test_a_small_repeat_prints_its_tables_beside_the_published_ones(write, run_campaign, tmp_path):
    file = write("people = 3\n[eberz2019]\ntask_seconds = 30\nwindow_fixations = 10\nattackers = 1")
    assert run_campaign(file, tmp_path / "run", "--max-seconds", "0").failed_gates == [
        "The paper's experiment ran"
    ]
    run = run_campaign(file, tmp_path / "run")
    within, across, light = run.report["study"]
    assert within["rows"][1][:4] == ["calibrated", "reading", "corrected", "1.88%"]
    assert [len(table["rows"]) for table in (within, across, light)] == [12, 6, 6]
    assert all(float(row[4].partition("%")[0]) < 25 for row in within["rows"])
    assert "1.88%" in run.output
    assert "1.88%" in (run.folder / "report.html").read_text()


@pytest.mark.parametrize(("gain", "passed"), [(0.2, [True, False, False]), (0, [False, True, True])])
def test_the_lamp_gates_follow_the_gain(gain, passed):
    shares = {"no effort": 0.1, "lamp": 0.1 + gain, "beam": 0.1}
    victim = {
        f"{method}/{eyes}": shares for method in (lamp.RAW, lamp.CORRECTED, lamp.DEFAULT) for eyes in (1, 2)
    }
    assert [gate["passed"] for gate in lamp.findings([victim] * 5)[1]] == passed


@pytest.mark.slow
def test_the_built_in_repeat_passes(run_campaign, tmp_path):
    run = run_campaign("eberz2019", tmp_path, "--jobs", "2")
    assert run.status == 0, run.output
