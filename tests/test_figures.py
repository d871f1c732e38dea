import pytest

from figures import measurements
from figures.catalogue import FIGURES
from figures.measurements import COMMANDS, Results
from figures.pages import PLACE, filled, pages, release, stale
from figures.tables.logins import owners
from gazekey.common.errors import GazekeyError

PAGE = "Before\n\n<!-- figure speed -->\n<!-- end -->\n\nAfter\n"


def test_every_figure_is_of_this_release_and_as_it_was_measured():
    assert [name for page in pages() for name in stale(page.read_text(), release())] == [], (
        "run: make figures"
    )


def test_each_figure_stands_once():
    assert sorted(place["name"] for page in pages() for place in PLACE.finditer(page.read_text())) == sorted(
        FIGURES
    )


def test_an_edited_or_older_figure_is_stale():
    page = filled(PAGE, lambda name: f"{name}: 4.6 s", "0.6")
    assert filled(page, lambda name: f"{name}: 4.6 s", "0.6") == page
    assert (page[:8], page[-7:], list(stale(page, "0.6"))) == ("Before\n\n", "\nAfter\n", [])
    for other, version in ((PAGE, "0.6"), (page, "0.7"), (page.replace("4.6", "2.5"), "0.6")):
        assert list(stale(other, version)) == ["speed"]


def test_only_a_command_that_ended_well_leaves_a_result(tmp_path, monkeypatch):
    monkeypatch.setattr(
        measurements, "COMMANDS", COMMANDS | {"good": "echo {name}", "bad": "sh -c 'echo 1; exit 1'"}
    )
    results = Results(tmp_path / "with space")
    results.measure("good", tmp_path)
    with pytest.raises(GazekeyError, match="ended with 1"):
        results.measure("bad", tmp_path)
    assert (results.read("good"), results.has("bad")) == ("good", False)


@pytest.mark.parametrize(
    ("condition", "endings", "is_bold"),
    [
        ("ordinary", {"accepted": 118, "not-enrolled": 2}, False),
        ("ordinary", {"accepted": 117, "not-enrolled": 3}, True),
        ("dim", {"accepted": 100, "no-face": 20}, True),
        ("cheap-laptop", {"accepted": 100, "no-face": 20}, False),
    ],
)
def test_a_missed_target_is_bold(condition, endings, is_bold):
    case = {"settings": {"condition": condition}, "endings": endings, "unmet_cues": {}, "median_seconds": 4}
    assert ("**" in owners({"cases": [case]})) == is_bold
