"""Attackers before the camera. Their photos and videos are flawless: no frame, glare or moiré."""

import itertools
from dataclasses import replace

import cv2
import numpy as np
import simpy

from gazekey.common.arrays import Image
from gazekey_sim.actors import Setting, genuine, seat_from_roster
from gazekey_sim.faces.model import shipped_model
from gazekey_sim.faces.relief import HEIGHT, WIDTH
from gazekey_sim.video.room_light import Glow
from gazekey_sim.video.screen import Screen
from gazekey_sim.video.webcam import Scene

TREMOR_HZ = np.array([0.3, 0.7, 1.9])
FACING = np.array([[[0, 0, -1]]], np.float32)


def impostor(setting: Setting) -> Scene:
    """A stranger who follows the dot."""
    return seat_from_roster(
        setting, setting.owner + int(setting.rng.integers(1, len(shipped_model().roster)))
    )


def photo(setting: Setting) -> Scene:
    """A portrait of the owner, held by hand."""
    return held(genuine(replace(setting, screen=Screen(simpy.Environment())))(), setting)


def fitted(picture: Image) -> Image:
    """Any picture, scaled to fit the frame, with its edges drawn out to fill the rest."""
    height, width = picture.shape[:2]
    scale = min(HEIGHT / height, WIDTH / width)
    size = max(round(width * scale), 1), max(round(height * scale), 1)
    left, top = (WIDTH - size[0]) // 2, (HEIGHT - size[1]) // 2
    margins = top, HEIGHT - size[1] - top, left, WIDTH - size[0] - left
    scaled = cv2.resize(picture, size, interpolation=cv2.INTER_AREA)
    return cv2.copyMakeBorder(scaled, *margins, cv2.BORDER_REPLICATE)


def held(portrait: Image, setting: Setting, tremor: float = 1.0) -> Scene:
    """Any picture, fitted to the frame, held by hand and lit as paper is. A tremor of 1 is usual."""
    light, place = setting.sitting.light, setting.sitting.position
    unlit = light.shade(FACING, place, Glow())
    portrait = fitted(portrait)
    phases = setting.rng.uniform(0, 2 * np.pi, (3, len(TREMOR_HZ)))

    def shaken() -> Image:
        waves = np.sin(2 * np.pi * TREMOR_HZ * setting.screen.now + phases)
        right, down, tilt = waves @ (tremor / TREMOR_HZ)
        move = cv2.getRotationMatrix2D((WIDTH / 2, HEIGHT), tilt / 5, 1)
        move[:, 2] += (right, down)
        moved = cv2.warpAffine(portrait, move, (WIDTH, HEIGHT), borderMode=cv2.BORDER_REPLICATE)
        lit = light.shade(FACING, place, setting.screen.glow(light.shutter_seconds)) / unlit
        return cv2.transform(moved, np.diag(lit.ravel()))

    return shaken


def replay(setting: Setting) -> Scene:
    """A successful login by the owner, in step with the new attempt, then back and forth without a cut."""
    film = setting.film()
    frames = itertools.cycle([*film, *reversed(film)])
    return lambda: next(frames)
