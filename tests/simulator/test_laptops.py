from dataclasses import replace

import numpy as np
import pytest
import simpy

from gazekey.common.sample import Need
from gazekey.common.stimulus import Tint
from gazekey.vision.observer import Observer
from gazekey_eval.readers.video import read_frames
from gazekey_sim.actors import genuine, nobody
from gazekey_sim.faces.model import roster_face
from gazekey_sim.faces.render import Posture, Renderer
from gazekey_sim.video.conditions import CONDITIONS
from gazekey_sim.video.laptops import CHEAP, GOOD, IDEAL, TYPICAL
from gazekey_sim.video.room_light import Glow, Light, Shutter
from gazekey_sim.video.screen import Screen
from gazekey_sim.visit import Visit

WHITE = Tint(255, 255, 255)
REAL_COLOUR_NOISE = 0.0019


def delays(laptop):
    """Of twenty tints, until the compositor's report."""
    screen = Screen(simpy.Environment(), laptop=laptop, rng=np.random.default_rng(0))
    sent = 0.237 * np.arange(20)
    for time in sent:
        screen.show(WHITE, after=time)
    screen.env.run()
    return np.array([time for time, _ in screen.presented]) - sent


def lit_for(seconds, laptop):
    screen = Screen(simpy.Environment(), laptop=laptop)
    screen.show(WHITE)
    screen.env.run()
    screen.env.run(screen.now + seconds)
    return screen.glow(0.004)


def test_a_tint_is_presented_after_the_latency_the_jitter_and_a_refresh():
    late = delays(TYPICAL)
    assert 0.025 <= late.min() < late.max() - 1 / 60 <= 0.05 + 0.016
    assert delays(GOOD.slower(0.035)).mean() - delays(GOOD).mean() == pytest.approx(0.035, abs=0.004)


def test_the_light_lags_behind_the_report_and_most_in_the_top_rows():
    early = lit_for(0.025, TYPICAL)
    assert early.rows[0, 1] < early.colour[1] < early.rows[-1, 1] < 0.8 < lit_for(0.025, IDEAL).colour[1]
    assert lit_for(0.2, TYPICAL).colour == pytest.approx(1, abs=0.01)


def test_a_pulsed_backlight_and_the_mains_draw_bands():
    assert np.ptp(lit_for(1, replace(CHEAP, backlight_ripple=0)).rows, axis=0)[1] < 0.01
    assert (np.ptp(lit_for(1, CHEAP).rows, axis=0) > 0.1).all()


def test_a_moving_head_is_smeared():
    def sharpness(step_mm):
        renderer = Renderer(roster_face(0), Light())
        for frame in (-1, 0):
            glow = Glow(shutter=Shutter(frame / 30, 1 / 30, 0))
            place = np.array([frame * step_mm, 0, 550.0])
            image = renderer.draw(Posture(place, np.zeros(3), np.zeros(3), glow=glow))
        return np.square(np.diff(image[220:320, 280:360].astype(float), axis=1)).mean()

    assert sharpness(6) < 0.6 * sharpness(0)


@pytest.mark.parametrize(
    ("name", "least", "most"),
    [("ordinary", 24, 30), ("typical-laptop", 15, 30), ("cheap-laptop", 7.5, 12.5), ("10-fps", 10, 10)],
)
def test_the_rate_falls_with_the_light_but_people_enrol_in_a_lit_room(name, least, most):
    def rates(condition):
        return [round(Visit(nobody, 0, [seed], condition=condition).fps, 6) for seed in range(30)]

    assert least <= min(rates(CONDITIONS[name])) < 1.2 * least
    assert max(rates(CONDITIONS[name])) <= most
    assert min(rates(CONDITIONS[name].at_enrolment)) >= 20


def colour_noise(networks, frames):
    """Of the skin's greenness in one frame, from the smaller steps between frames."""
    observer = Observer(networks)
    colours = [observer.observe(image, time, Need.COLOUR).colour for time, image in frames]
    return 1.8 * np.quantile(abs(np.diff([each[0] for each in colours if each is not None])), 0.3)


@pytest.mark.parametrize("name", ["ordinary", "typical-laptop"])
def test_the_colour_is_as_noisy_as_a_real_webcams(networks, name):
    def noise(person):
        camera = Visit(genuine, person, [1], condition=CONDITIONS[name]).camera
        return colour_noise(networks, [camera.read(np.inf) for _ in range(60)][20:])

    assert np.median([noise(person) for person in range(3)]) == pytest.approx(REAL_COLOUR_NOISE, rel=0.35)


def test_the_real_clip_has_that_noise(corpus, networks):
    frames = read_frames(corpus / "webcam/clips/live.mp4")
    assert colour_noise(networks, frames) == pytest.approx(REAL_COLOUR_NOISE, rel=0.1)
