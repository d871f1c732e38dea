"""Every format of recording. Input with a form feed is a BIDS table, then its two sidecars."""

import json

import numpy as np

from gazekey.recordings.geometry import Screen
from gazekey_eval.readers.options import ReadOptions
from gazekey_eval.readers.read import read_trace
from gazekey_eval.readers.summary import describe, summarise

BIDS_NAMES = ("sub-1_physio.tsv", "sub-1_physio.json", "sub-1_events.json")


def seeds():
    from eval.readers.test_bids import BIDS_PHYSIO, BIDS_SCREEN
    from eval.readers.test_eyelink import ODDITIES
    from eval.readers.test_plain import SAVED_AS
    from eval.readers.test_vendors import FILES

    shown = {"StimulusPresentation": BIDS_SCREEN | {"ScreenOrigin": ["center", "center"]}}
    bids = "\f".join(["0\t5\t4\n10\t9\t0\n", json.dumps(BIDS_PHYSIO), json.dumps(shown)])
    texts = [*(text for text, *_ in FILES.values()), *ODDITIES.values(), *SAVED_AS.values(), bids]
    return [text if isinstance(text, bytes) else text.encode() for text in texts]


def check(data, folder):
    parts = data.split(b"\f")
    names = BIDS_NAMES if len(parts) == len(BIDS_NAMES) else ["recording"]
    for name, part in zip(names, parts, strict=False):
        (folder / name).write_bytes(part)
    screen = Screen((400, 400), None, 200) if len(data) % 2 else Screen()
    trace = read_trace(folder / names[0], ReadOptions(screen))
    assert (np.diff(trace.samples.time) > 0).all()
    assert not np.isinf(trace.samples.gaze).any()
    facts = summarise(trace)
    assert json.dumps(facts, allow_nan=False)
    assert list(describe(facts))


if __name__ == "__main__":
    from harness import run

    run(check, seeds)
