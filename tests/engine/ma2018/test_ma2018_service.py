"""The setting `ma2018`, through a private bus and libpam."""

import shutil
from dataclasses import replace

import numpy as np
import pytest

from gazekey.common.errors import BadInputError
from gazekey.common.settings import read_settings
from gazekey.ma2018.method import read_others
from gazekey.ma2018.streams import OTHERS, PREDNET, SHIPPED, Streams
from gazekey.store.extras import KIND
from gazekey_attacks.actors import replay
from gazekey_sim.actors import genuine
from gazekey_sim.sandbox import pam
from gazekey_sim.sandbox.sandbox import Sandbox
from gazekey_sim.video.screen import Screen
from support.outside import AREA, call, counters, me, start, within_three_tries

AUTH_ERR = 7


def test_the_setting_takes_only_true_or_false(tmp_path):
    (file := tmp_path / "engine.toml").touch(0o600)
    assert not read_settings(file).ma2018
    file.write_text("ma2018 = 'no'")
    with pytest.raises(BadInputError, match="ma2018 must be true or false"):
        read_settings(file)


def test_damaged_or_mixed_up_models_are_named(tmp_path):
    folder = shutil.copytree(SHIPPED, tmp_path / "models")
    assert sum(file.stat().st_size for file in folder.iterdir()) <= 10_000_000
    assert len(read_others(Streams(folder))) > 100
    np.savez(folder / OTHERS, networks="another digest", sittings=np.zeros((9, 2, 9)))
    with pytest.raises(BadInputError, match="other networks"):
        read_others(Streams(folder))
    (folder / PREDNET).write_bytes(b"damaged")
    with pytest.raises(BadInputError, match=PREDNET):
        Streams(folder)


def test_an_old_enrolment_does_not_get_round_the_setting(box):
    box.restart_engine(ma2018=True)
    for method in ("Check", "Verify"):
        assert call(box, method, "alice", me(), AREA)["status"] == "not-enrolled"
    assert call(box, "Status", "alice")["status"] == "not-enrolled"
    assert counters(box).read(box.alice).failures == 0
    box.vault.path(box.alice, KIND).write_bytes(b"damaged")
    assert call(box, "Verify", "alice", me(), AREA)["status"] == "damaged"
    assert call(box, "Delete", "alice", "")["status"] == "ok"
    assert not box.vault.path(box.alice, KIND).exists()


def blind_to_glides(setting):
    """The owner, who sees the dot only until it first glides."""
    screen = Screen(setting.screen.env)

    def relay(stimulus):
        times = [time for time, _ in setting.screen.history]
        if (np.diff(times) < 0.1).sum() <= 5:
            screen._light_up(stimulus)

    setting.screen.spies.append(relay)
    return genuine(replace(setting, screen=screen))


@pytest.fixture
def well_read_box(models):
    """With the user whom docs/ma2018.md names, since iTracker cannot follow everybody."""
    with Sandbox(seed=5) as box:
        yield box


@pytest.mark.slow
def test_enrolment_and_pam_logins_with_the_setting_on(well_read_box):
    box = well_read_box
    box.restart_engine(ma2018=True)
    box.seat(genuine)
    with start(box, "enroll") as enrolling:
        output = enrolling.communicate(timeout=900)[0]  # rendering it takes about 4 minutes
    assert enrolling.returncode == 0, output
    assert within_three_tries(lambda: pam.log_in(box.pam_folder, "alice").granted)
    box.seat(replay)
    assert pam.log_in(box.pam_folder, "alice").code == AUTH_ERR


@pytest.mark.slow
def test_an_owner_who_passes_only_the_default_is_refused(box):
    box.seat(blind_to_glides)
    assert within_three_tries(lambda: pam.log_in(box.pam_folder, "alice").granted)
    box.require_ma2018()
    visit = box.seat(blind_to_glides)
    assert pam.log_in(box.pam_folder, "alice").code == AUTH_ERR
    assert len(visit.screen.history) > 100, "the default refused first"
    assert counters(box).read(box.alice).failures == 1
