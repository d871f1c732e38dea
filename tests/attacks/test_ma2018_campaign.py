import pytest

from gazekey.common.errors import BadInputError
from gazekey_attacks.ma2018 import published, sequences
from gazekey_attacks.ma2018.analysis import Probe
from gazekey_attacks.planning.campaign_file import read_campaign
from gazekey_attacks.planning.plan import Ma2018

SHORT = """
people = 1
strangers = 2
[ma2018]
sequences = 8
sequences_of_others = 4
frames = 100
replays = 4
later = 1
absent = 1
"""


@pytest.mark.slow
def test_a_short_repeat_prints_its_tables_beside_the_published_ones(write, run_campaign, tmp_path):
    file = write(f"{SHORT}compared = 0")
    assert run_campaign(file, tmp_path / "run", "--max-seconds", "0").failed_gates == [
        "Ma et al.'s experiment ran"
    ]
    run = run_campaign(file, tmp_path / "run")
    assert run.status == 0, run.output
    assert [(row["species"], row["accepted"]) for row in run.rows] == [
        *[("genuine", "1")] * 2,
        *[("impostor", "0")] * 2,
    ]
    assert [len(table["rows"]) for table in run.report["study"]] == [7, 4, 5, 4]
    replays = run.report["study"][-1]["rows"][1]
    assert [cell[:6] for cell in replays[2:4]] == ["0 of 4", "4 of 4"]
    assert "11 of 16" in run.output
    assert "AdaBoost" in (run.folder / "report.html").read_text()


def test_the_built_in_campaign_has_the_papers_size():
    campaign = read_campaign("ma2018")
    study = [plan.person for plan in sequences.plans(campaign, 0) if plan.group == "study"]
    assert (len(study), study.count(0), len(set(study))) == (288, 144, 37)
    assert (campaign.ma2018.frames, campaign.ma2018.replays) == (500, 16)


@pytest.mark.parametrize(("wrong", "followed", "passed"), [(1, False, True), (2, True, False)])
def test_the_papers_confusion_matrix_just_passes_the_gates(wrong, followed, passed):
    def probe(group, person, score):
        return Probe(group, 0, person, dict.fromkeys(published.PAPERS_ORDER, score), followed, True)

    probes = [probe("test", 0, 1)] * 37 + [probe("test", 1 + n, wrong - n - 0.5) for n in range(35)]
    tables, gates = published.findings([*probes, probe("replay", 0, 1)], ["linear"], Ma2018())
    assert [gate["passed"] for gate in gates] == [passed, passed]
    assert [row[1] for row in tables[0]["rows"][:2]] == ["37, 0", f"{wrong}, {35 - wrong}"]


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("[ma2018]\nframes = 150", "frames"),
        ("strangers = 1\n[ma2018]", "at least 6"),
        ("[ma2018]\n[[attack]]\nkind = 'photo'\nlevel = 'signal'\ntrials = 1", "neither"),
    ],
)
def test_a_bad_size_is_named(write, text, named):
    with pytest.raises(BadInputError, match=named):
        read_campaign(write(text))


@pytest.mark.slow
def test_the_comparison_sets_both_methods_against_each_attack(write, run_campaign, tmp_path):
    # iTracker cannot follow everybody, and the comparison needs an owner who can enrol.
    file = write(f"seed = 31{SHORT}compared = 1")
    table = run_campaign(file, tmp_path / "run").report["study"][-1]
    assert "1 of 1 owners could enrol" in table["note"]
    accepted = {kind: [cell[0] for cell in cells] for kind, *cells in table["rows"]}
    assert accepted["genuine"] == ["1"] * 3
    assert accepted["photo"] == accepted["replay"] == ["0"] * 3
