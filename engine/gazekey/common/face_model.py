"""The face model's name, and every limit that rests on its distances. docs/results.md has the rates."""

from dataclasses import dataclass

# Recorded in each look: embeddings from another model or alignment cannot be compared.
FACE_MODEL = "sface-2021dec-v1"
FIRST_FACE_MODEL = "dlib-resnet-v1"  # of any stored look that names none


@dataclass(frozen=True)
class FaceLimits:
    """Distances between embeddings of unit length: the root of 2 - 2 x cosine."""

    standard: float
    strict: float
    stranger: float  # no pose or blur takes one person's face this far
    neutral: float  # beyond it, a face makes the watcher more suspicious
    step: float  # one unit of that suspicion
    tail: float  # this much more squared distance admits e times as many strangers


FACE_LIMITS = FaceLimits(
    standard=1.0,  # cosine 0.50: about 2 strangers in a million on LFW
    strict=0.95,  # cosine 0.55: about a quarter as many
    stranger=1.225,  # cosine 0.25: 97% of LFW's strangers lie beyond, and 0.3% of its owners
    neutral=1.08,  # cosine 0.42: in the webcam stills, owners reach 1.055 and strangers come to 1.19
    step=0.04,  # so 1.2, beyond which 98% of LFW's strangers lie, is the most that one check can add
    tail=0.08,  # the shallowest slope on LFW, between distances 1.0 and 1.2
)
