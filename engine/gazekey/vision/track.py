"""Finds one face and follows its mesh from frame to frame."""

import math
from typing import NamedTuple

import numpy as np

from gazekey.common.arrays import Array, Image
from gazekey.models.networks import Networks
from gazekey.vision.crop import Region
from gazekey.vision.mesh import SURELY_UPRIGHT, Fit, find_mesh, fit_mesh
from gazekey.vision.view import View

MAX_GAP_SECONDS = 0.35
MAX_LEAP = 0.1  # of the region's side, between frames
RECHECK_SECONDS = 0.5  # a camera's first frames can be too dark to tell which way up the face is


class Tracked(NamedTuple):
    picture: Image  # the frame, upright and at working size
    mesh: Array  # in that picture's pixels
    confidence: float
    track: int  # numbers the unbroken runs: it changes whenever the face could have been exchanged


class FaceTracker:
    def __init__(self, networks: Networks, max_gap_seconds: float = MAX_GAP_SECONDS) -> None:
        self._networks, self._max_gap_seconds = networks, max_gap_seconds
        self._track = 0
        self.view = View()
        self._region: Region | None = None
        self._seen_at = self._recheck_at = -math.inf

    def follow(self, frame: Image, time: float) -> Tracked | None:
        previous = self._region if time - self._seen_at <= self._max_gap_seconds else None
        if previous is None or self._is_wrong_way_up(frame, time):
            previous, (picture, fit) = None, self._acquire(frame, time)
        else:
            picture = self.view.picture(frame)
            fit = fit_mesh(self._networks, picture, previous)
        if fit is None:
            self._region = None
            return None
        self._region, self._seen_at = fit.region, time
        if previous is None or _leapt(previous, self._region):
            self._track += 1
        if fit.confidence >= SURELY_UPRIGHT:
            self._recheck_at = math.inf
        return Tracked(picture, fit.mesh, fit.confidence, self._track)

    def forget(self) -> None:
        """The next frame is searched anew."""
        self._region = None

    def _acquire(self, frame: Image, time: float) -> tuple[Image, Fit | None]:
        if (found := find_mesh(self._networks, frame)) is None:
            return frame, None
        self.view, self._recheck_at = View.of(found.region, frame), time + RECHECK_SECONDS
        if self.view == View():
            return frame, found
        picture = self.view.picture(frame)
        return picture, fit_mesh(self._networks, picture, self.view.region(found.region, frame))

    def _is_wrong_way_up(self, frame: Image, time: float) -> bool:
        if time < self._recheck_at:
            return False
        self._recheck_at = time + RECHECK_SECONDS
        found = find_mesh(self._networks, frame)
        return found is not None and View.of(found.region, frame).quarter_turns != self.view.quarter_turns


def _leapt(before: Region, after: Region) -> bool:
    change = max(np.hypot(*(after.centre - before.centre)), abs(after.side - before.side))
    return bool(change > MAX_LEAP * before.side)
