import re
import sys
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
import pytest

from gazekey.auth.identity import face_distance
from gazekey.common.errors import GazekeyError
from gazekey.common.sample import Need
from gazekey.common.stimulus import Dot
from gazekey.recordings.write import write_recording
from gazekey.vision.observer import Observer
from gazekey_attacks.context import AttackContext
from gazekey_attacks.kinds.artificial_eyes import ArtificialEyes
from gazekey_attacks.kinds.gaze_replay import GazeReplay
from gazekey_attacks.kinds.light import Beam, Lamp
from gazekey_attacks.kinds.people import Genuine, Imitation, Impostor, Lookalike
from gazekey_attacks.kinds.prints import Photo
from gazekey_attacks.kinds.videos import Replay, Splice
from gazekey_attacks.levels.pam import ending_of
from gazekey_attacks.planning.campaign_file import read_campaign
from gazekey_attacks.planning.participants import networks
from gazekey_attacks.victim import Victim, as_themselves
from gazekey_sim.lighting import Lighting
from gazekey_sim.sandbox.pam import Answer
from gazekey_sim.signal_visit import SignalVisit
from gazekey_sim.world import record

CAST = read_campaign("ci").cast


def plot(stranger=3, ground=None, earlier=()):
    victim = Victim(CAST, 0, ground and ground.looks[0])
    faces = ground.faces(0) if ground else {}
    return AttackContext(CAST, victim, stranger, faces, 2, "reading", np.random.default_rng(0), earlier)


def pupil(recording):
    return np.nanmedian(recording.pupil)


@pytest.mark.parametrize("attack", [Photo(), Replay(3), Splice()], ids=repr)
def test_an_attack_is_blind_if_it_says_so(ground, attack):
    def answer(dot):
        visit = SignalVisit(0)
        gaze = attack.signal(plot(ground=ground), visit).gaze
        visit.screen.show(dot)
        visit.screen.env.run(1)
        return [gaze(time) for time in np.arange(0, 1, 0.1)]

    assert (answer(Dot(-1, -1)) == answer(Dot(1, 1))) is attack.blind


def test_a_refused_lookalike_gives_way_to_the_next_best(ground):
    attack, faces = Lookalike(pool=25, knows="template"), ground.faces(0)
    ranked = sorted(
        range(3, 28), key=lambda n: face_distance(ground.looks[0].embeddings, faces[n].mean((0, 1)))
    )
    endings = [(), ("not-followed",), ("not-recognised",)]
    assert [attack.attacker(plot(3, ground, each)) for each in endings] == [ranked[0], ranked[0], ranked[1]]


def test_every_pair_of_faces_is_a_new_one(ci):
    pairs = [(row["victim"], row["attacker"]) for row in ci.rows if row["case"] == "impostor signal login"]
    assert len(set(pairs)) == len(pairs) == 3 * 25


def test_light_brings_pupils_to_the_victims_size_and_only_a_lamp_is_sensed():
    owner = Genuine().eyes(replace(plot(), day=0), 20)
    errors, sensed = {}, {}
    for attack in (Impostor(), Lamp(0), Beam(0)):
        seen = [attack.eyes(plot(stranger), 5) for stranger in range(3, 11)]
        errors[type(attack)] = np.median([abs(pupil(each) - pupil(owner)) for each in seen])
        sensed[type(attack)] = np.ptp([np.median(each.ambient_lux) for each in seen])
    assert errors[Lamp] == errors[Beam] < errors[Impostor] / 2
    assert max(sensed[Beam], sensed[Impostor]) < 3 < sensed[Lamp]


@pytest.mark.parametrize("attack", [Lamp(), Beam()], ids=repr)
def test_light_attacks_work_in_the_dark(attack):
    dark = replace(CAST, lighting=Lighting(room_lux=0, backlight=0))
    assert not attack.eyes(replace(plot(), cast=dark), 2).screen_brightness.any()


def test_imitators_close_the_gap_by_skill_and_practice(monkeypatch):
    monkeypatch.setattr(AttackContext, "track", lambda self, traits, seconds: traits)

    def closed(attack, trait, earlier=()):
        everybody = (CAST.traits(3, 2), attack.eyes(plot(earlier=earlier), 5), CAST.traits(0, 1))
        own, acted, victims = (getattr(traits, trait) for traits in everybody)
        return (acted - own) / (victims - own)

    assert closed(Imitation(0.6), "fixation_seconds") == pytest.approx(0.6)
    assert closed(Imitation(0.6, practice=0.5), "fixation_seconds", ("locked",)) == pytest.approx(0.8)
    assert closed(Imitation(0.6), "saccade_gain") == 0
    assert closed(Imitation(0.6, "everything"), "saccade_gain") == pytest.approx(0.6)


def test_slow_motors_blunt_saccades():
    def peak_speed(motor_hz):
        gaze = ArtificialEyes(motor_hz=motor_hz).eyes(plot(), 5).mean_gaze()[:, 0]
        return np.nanquantile(np.abs(gaze[5:] - gaze[:-5]), 0.99)

    assert peak_speed(3) < 0.7 * peak_speed(100)


def test_a_gaze_replay_repeats_its_loop_under_fresh_noise():
    first, second = GazeReplay(loop_seconds=2, noise_deg=0.1).eyes(plot(), 4).gaze[:2000].reshape(2, -1)
    assert np.nanstd(first - second) == pytest.approx(0.1 * np.sqrt(2), rel=0.1)


def test_a_silent_engine_is_no_refusal():
    assert ending_of(Answer(False, 7, ["gazekey: The eyes did not follow the dot."])) == "not-followed"
    with pytest.raises(GazekeyError, match="no verdict"):
        ending_of(Answer(False, 7, []))


def test_the_tutorial_works_as_written(write, prepared, run_campaign, tmp_path, monkeypatch):
    tutorial = (Path(__file__).parents[2] / "docs" / "tutorial.md").read_text()
    code, campaign = (
        re.search(f"```{kind}\n(.*?)```", tutorial, re.DOTALL)[1] for kind in ("python", "toml")
    )
    write(code, "my_attacks.py")
    monkeypatch.setattr(sys, "path", [*sys.path])
    monkeypatch.delitem(sys.modules, "my_attacks", raising=False)
    file = write(campaign)
    run = run_campaign(file, prepared(file, tmp_path / "run"))
    rates = {case["name"]: case["accepted"]["rate"] for case in run.report["cases"]}
    assert (run.status, rates["nudge (pull=0.0)"]) == (1, 0)
    assert rates["nudge (pull=1.0)"] > 0.9

    write(code.replace("0.25", "0.3"), "my_attacks.py")
    assert "another campaign, seed or code" in run_campaign(file, run.folder).output


def test_a_testers_recordings_take_the_place_of_simulated_eyes(write, run_campaign, tmp_path):
    lines = ["person,visit,task,file"]
    for person, day in np.ndindex(2, 2):
        write_recording(
            tmp_path / f"{person}{day}.csv", record(7, 0, seconds=20) if day == 0 or not person else blank()
        )
        lines.append(f"p{person},day{day},reading,{person}{day}.csv")
    write("\n".join(lines), "manifest.csv")
    head = """
        people = 1
        strangers = 1
        recordings = { manifest = "manifest.csv", enroll = "day0", probe = "day1" }
    """
    entry = '[[attack]]\nkind = "{}"\nlevel = "signal"\ngoal = "session"\ntrials = 4\ntries = 2\n'.format
    run = run_campaign(write(head + entry("genuine") + entry("impostor")), tmp_path / "run")
    assert [row["ending"] for row in run.rows] == ["stayed", "locked"]
    assert [(row["victim_name"], row["attacker_name"]) for row in run.rows] == [("p0", "p0"), ("p0", "p1")]
    assert "p0,p0,genuine" in (run.folder / "scores" / "eyes-signal.csv").read_text()
    assert [case["accepted"]["of"] for case in run.report["cases"]] == [1, 1]
    assert (run.status, "left out 3 trials that only repeated a recording" in run.output) == (0, True)
    assert "which are the tester's" in run.output
    assert "needs simulated eyes" in run_campaign(write(head + entry("lamp")), tmp_path / "lamp").output
    too_many = head.replace("strangers = 1", "strangers = 2") + entry("genuine")
    assert "more than the 2 who" in run_campaign(write(too_many), tmp_path / "many").output


def blank():
    """Nobody at the tracker."""
    seen = record(7, seconds=6)
    return replace(seen, gaze=np.where(seen.time[:, None, None] < 0.1, seen.gaze, np.nan))


def test_a_testers_portrait_takes_the_place_of_an_invented_face(write, run_campaign, tmp_path, ground):
    visit = CAST.visit(lambda setting: plot().seat(setting, 0), 0, [1])
    cv2.imwrite(str(tmp_path / "face.png"), visit.scene())
    cast = replace(CAST, seed=5, portraits=(tmp_path / "face.png",))

    def distance(person):
        frame = cast.visit(as_themselves(cast, person, 1), person, [2]).scene()
        return face_distance(
            ground.looks[0].embeddings, Observer(networks()).observe(frame, 0, Need.FACE).embedding
        )

    assert distance(0) < distance(1) - 0.1
    cv2.imwrite(str(tmp_path / "wall.png"), np.full((480, 640, 3), 200, np.uint8))
    file = write('portraits = ["wall.png"]\nattack = [{ kind = "photo", level = "video", trials = 1 }]')
    run = run_campaign(file, tmp_path / "run")
    assert (run.status, "wall.png cannot serve as a portrait" in run.output) == (2, True)
