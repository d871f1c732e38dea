"""Each lock and login screen, as `gazekey setup` leaves it. The tests of one screen run in order."""

import pytest

from desktop.attempts import attempt, interrupted, until_passed
from desktop.machine import PASSWORD
from desktop.surfaces import Gdm, Gnome, LightDM, Locker, Plasma, Sddm, SddmOnWayland
from desktop.timings import MOST_SECONDS_TO_FIRST_DOT
from gazekey_attacks.actors import replay
from support.outside import eventually

pytestmark = pytest.mark.desktop


@pytest.fixture(
    scope="module", params=[Gnome, Gdm, Plasma, Sddm, SddmOnWayland, LightDM], ids=lambda kind: kind.__name__
)
def running(request, laptop):
    with request.param(laptop).running() as surface:
        surface.film = None
        yield surface


@pytest.fixture
def surface(running):
    """At its prompt."""
    if running.is_open():
        running.close()
    running.wake()
    return running


def test_alice_gets_in_by_gaze(laptop, surface, timings):
    surface.screen.wait_until_still()
    surface.screen.save(f"{surface.name}-prompt")
    *_, passed = attempts = until_passed(laptop, surface.ask_for_gaze)
    eventually(surface.is_open)
    surface.film = passed.film
    surface.screen.save(f"{surface.name}-dot", passed.sitting.shots[-1][1])
    timings.add(surface.name, len(attempts), passed.pressed_at, passed.sitting)
    assert len(laptop.signals.named("TintShown")) >= 0.9 * len(laptop.signals.named("Tint"))


def test_a_replay_of_that_login_is_refused_and_the_password_works(laptop, surface):
    assert surface.film, "there was no login to film"
    refused = attempt(laptop, surface.ask_for_gaze, replay, lambda: surface.film)
    surface.screen.wait_until_still()
    surface.screen.save(f"{surface.name}-refused")
    assert not refused.passed
    assert not surface.is_open()
    print(f"\nThe replay: {refused.message}")
    surface.type_after_refusal(PASSWORD)
    eventually(surface.is_open)


def test_an_attempt_can_be_cancelled_for_the_password(laptop, surface):
    interrupted(laptop, surface.ask_for_gaze, lambda: surface.screen.send(surface.cancel))
    assert not laptop.signals.named("Verdict")
    assert not surface.is_open()
    surface.type_after_refusal(PASSWORD)
    eventually(surface.is_open)


def test_the_password_works_after_the_engine_has_died(laptop, surface):
    interrupted(laptop, surface.ask_for_gaze, lambda: laptop.machine.root("systemctl kill -s KILL gazekey"))
    assert not surface.is_open()
    surface.type_after_refusal(PASSWORD)
    eventually(surface.is_open)


def test_the_password_works_after_the_drawer_is_killed(laptop, surface):
    interrupted(laptop, surface.ask_for_gaze, surface.kill_drawer)
    assert not surface.is_open()
    surface.type_after_refusal(PASSWORD)
    eventually(surface.is_open)
    if isinstance(surface, Locker):  # which still has none when it is next locked
        surface.close()
        surface.wake()
        surface.type(PASSWORD)
        eventually(surface.is_open)


def test_the_first_dot_came_soon_after_the_key(running, timings):
    assert timings.rows[running.name].to_dot <= MOST_SECONDS_TO_FIRST_DOT
