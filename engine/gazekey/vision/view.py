"""How a camera's frames are turned and scaled, so that the face is upright and no larger than needed."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from gazekey.common.arrays import Image
from gazekey.vision.crop import WORKING_HEIGHT, Region

SMALLEST_REGION_PIXELS = 200  # a frame is not shrunk past this: SFace reads the face at about that size
ROTATIONS = {1: cv2.ROTATE_90_COUNTERCLOCKWISE, 2: cv2.ROTATE_180, 3: cv2.ROTATE_90_CLOCKWISE}


@dataclass(frozen=True)
class View:
    quarter_turns: int = 0  # counter-clockwise
    scale: float = 1.0

    @classmethod
    def of(cls, face: Region, frame: Image) -> "View":
        scale = max(WORKING_HEIGHT / min(frame.shape[:2]), SMALLEST_REGION_PIXELS / face.side)
        roll = math.degrees(math.atan2(face.across[1], face.across[0]))
        return cls(round(roll / 90) % 4, min(scale, 1.0))

    def picture(self, frame: Image) -> Image:
        if self.scale < 1:
            frame = cv2.resize(frame, None, fx=self.scale, fy=self.scale, interpolation=cv2.INTER_AREA)
        return cv2.rotate(frame, ROTATIONS[self.quarter_turns]) if self.quarter_turns else frame

    def region(self, in_frame: Region, frame: Image) -> Region:
        """Where that region lies in `picture(frame)`."""
        (x, y), (right, down), (height, width) = in_frame.centre, in_frame.across, frame.shape[:2]
        for _ in range(self.quarter_turns):
            x, y, right, down, height, width = y, width - x, down, -right, width, height
        return Region(np.array([x, y]) * self.scale, in_frame.side * self.scale, np.array([right, down]))
