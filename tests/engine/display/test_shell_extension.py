"""GNOME Shell's extension cannot import the engine's names or the window's look, and so repeats them."""

import re
from pathlib import Path

import pytest

from gazekey.bus.interface import METHODS, SIGNALS
from gazekey.common.stimulus import Hint
from gazekey.display import card, layout, look
from gazekey.setup.screens.gnome import UUID

FOLDER = Path(__file__).parents[3] / "packaging/files/usr/share/gnome-shell/extensions" / UUID
SOURCE = "".join(path.read_text() for path in FOLDER.glob("*.js"))
NOT_FOR_IT = {"Failed", "WatchNote"}


@pytest.mark.parametrize("signal", sorted(SIGNALS.keys() - NOT_FOR_IT))
def test_it_handles_each_signal(signal):
    assert f" on{signal}(" in SOURCE or (f"'{signal}'" in SOURCE and f"    {signal}(" in SOURCE)


def test_it_calls_methods_by_their_signatures():
    calls = re.findall(r"'([A-Z]\w+)', '\((.+?)\)'", SOURCE)
    assert len(calls) >= 5
    assert calls == [(name, METHODS[name]) for name, _ in calls]


@pytest.mark.parametrize(
    "words", [Hint.FOLLOW, layout.ANNOUNCEMENT, card.FLICKER, card.CANCELLING, *card.STEPS]
)
def test_it_has_the_windows_words(words):
    assert repr(str(words)) in SOURCE


@pytest.mark.parametrize("name", ["NIGHT", "GREY", "CARD", "TEXT", "MUTED", "ADVICE", "YES", "NO", "SMILING"])
def test_it_has_the_windows_colours(name):
    assert str(list(getattr(look, name)[:3])) in SOURCE
