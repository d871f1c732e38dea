"""Points of MediaPipe's face mesh. Right and left are the person's own."""

MESH_POINTS = 468

# Each eye in the iris model's order: the lower lid from outer to inner corner, then the upper lid.
RIGHT_EYE = [33, 7, 163, 144, 145, 153, 154, 155, 133, 246, 161, 160, 159, 158, 157, 173]
LEFT_EYE = [263, 249, 390, 373, 374, 380, 381, 382, 362, 466, 388, 387, 386, 385, 384, 398]
EYES = (RIGHT_EYE, LEFT_EYE)

# Positions within one eye's list.
OUTER_CORNER, INNER_CORNER = 0, 8
LOWER_LID, UPPER_LID = slice(1, 8), slice(9, 16)

OUTLINE = [
    10, 338, 297, 332, 284, 251, 389, 356, 454, 323, 361, 288, 397, 365, 379, 378, 400, 377,
    152, 148, 176, 149, 150, 136, 172, 58, 132, 93, 234, 127, 162, 21, 54, 103, 67, 109,
]  # fmt: skip

# Skin over bone, which neither gaze nor speech moves much.
RIGHT_SIDE = [33, 130, 226, 35, 143, 111, 117, 124, 156, 116]
LEFT_SIDE = [263, 359, 446, 265, 372, 340, 346, 353, 383, 345]
FOREHEAD = [10, 151, 109, 338, 108, 337, 67, 297, 69, 299]
MIDFACE = [2, 98, 327, 164, 203, 423, 205, 425, 206, 426]

NOSE_RIDGE = [168, 6, 197, 195, 5, 4]
NOSE_TIP = 1
NOSE_BASE = (2, 98, 327)
MOUTH_CORNERS = (61, 291)  # right, left
INNER_LIPS, OUTER_LIPS = (13, 14), (0, 17)  # the middle of the upper, then of the lower
