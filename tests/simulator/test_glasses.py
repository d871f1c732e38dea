from dataclasses import replace

import numpy as np
import pytest

from gazekey_sim.faces.glasses import Glasses, Lenses
from gazekey_sim.faces.model import PIXELS_PER_MM, grid, roster_face
from gazekey_sim.faces.render import Posture
from gazekey_sim.video.room_light import Glow, Light

FACE = roster_face(3)
POINTS = grid(PIXELS_PER_MM)
EYE = FACE.pupils[1]
FROM_EYE = np.linalg.norm(POINTS - EYE, axis=2)
SCREEN = Glow(centre=np.array([0, 95.0, 0]), area_mm2=310 * 174)
PLAIN = Lenses(np.zeros(2), 14, tilt_deg=5, wrap_deg=0, glare_colour=np.array([255, 0, 0]), glare=0.7)


def seen(texture, *, turn=(0, 0, 0), slip_mm=0, glow=None, **lenses):
    placement = Posture(np.array([0, 0, 550.0]), np.array(turn, float), np.zeros(3)).placement(Light())
    return Glasses(FACE, replace(PLAIN, **lenses)).put_on(texture, placement, slip_mm, glow)


def disc(**options):
    """The radius and the centre of a white disc of 8 mm about the pupil, as it shows through the lens."""
    texture = np.zeros_like(FACE.texture)
    texture[FROM_EYE < 8] = 255
    white = (seen(texture, **options) / 255 - seen(0 * texture, **options) / 255)[..., 0]  # less the rims
    return np.sqrt(white.sum() / np.pi) / PIXELS_PER_MM, np.tensordot(white, POINTS) / white.sum()


def glare(**options):
    black = np.zeros_like(FACE.texture)
    return seen(black, glow=SCREEN, **options)[..., 0].astype(int) - seen(black, **options)[..., 0] > 150


@pytest.mark.parametrize("dioptres", [-6, 0, 4])
def test_a_lens_scales_the_eye_by_its_power(dioptres):
    assert disc(dioptres=np.full(2, dioptres))[0] == pytest.approx(8 / (1 - dioptres * 0.014), rel=0.025)


def test_a_lens_that_has_slipped_shifts_the_eye_by_prentices_rule():
    level, slipped = (disc(dioptres=np.full(2, -6), slip_mm=slip)[1] for slip in (-2, 2))
    assert slipped - level == pytest.approx((0, 4 * 0.084 / 1.084), abs=0.1)


def test_eyes_turn_less_behind_a_lens_that_shrinks():
    way = replace(PLAIN, dioptres=np.array([-2, -6])).aim(np.array([100, 100, -500]))
    assert way == pytest.approx((100 / 1.054, 100 / 1.162, -500))


def test_glare_can_cover_a_whole_eye_and_moves_off_it_with_the_head():
    eye = (np.abs(POINTS - EYE) < (12, 5)).all(axis=2)
    covered = [glare(dioptres=np.full(2, -5), turn=(pitch, 0, 0))[eye].mean() for pitch in range(-6, 12)]
    assert max(covered) > 0.95
    assert covered[-1] == 0


def test_a_few_wearers_have_strong_glare_and_most_are_short_sighted():
    drawn = [Lenses.draw(np.random.default_rng(seed)) for seed in range(300)]
    assert 0.05 < np.mean([each.glare > 0.5 for each in drawn]) < 0.2
    assert 0.7 < np.mean([each.dioptres[0] < 0 for each in drawn]) < 0.95
