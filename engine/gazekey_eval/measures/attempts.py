"""A recorded attempt's verdict under this version, beside the one that it had."""

import math
from pathlib import Path
from typing import Any

from gazekey.auth.liveness.eye_depth import eye_depth
from gazekey.auth.liveness.reflection import measure_echo
from gazekey.auth.login import Login, Phase
from gazekey.models.networks import Networks
from gazekey_eval.attempts.reader import Verdict, open_attempt
from gazekey_eval.attempts.replay import Replay, replay

NOT_RECORDED = {"tracker": "the eye tracker", "extra_method": "the challenge of Ma et al."}


def judge(path: Path, networks: Networks) -> dict[str, Any]:
    """It holds no picture and no template."""
    with open_attempt(path) as file:
        again = replay(file, networks)
        return {
            "file": str(path),
            "verdict": again.verdict,
            "accepted": None if again.verdict is Verdict.NONE else again.verdict is Verdict.ACCEPTED,
            "verdict_without_face": again.without_face,
            "verdict_when_recorded": file.verdict,
            "changed": _has_changed(again, file.verdict),
            "message": again.message,
            "message_when_recorded": file.told,
            "not_recorded": [name for key, name in NOT_RECORDED.items() if file.facts.get(key)],
            "seconds": again.seconds,
            "measures": {
                name: each for name, each in measures_of(again.login).items() if math.isfinite(each)
            },
        }


def _has_changed(again: Replay, recorded: Verdict) -> bool:
    if again.without_face is None:
        return again.verdict is not recorded
    # The face alone may have ended the recording, and then the rest has no verdict either.
    return (again.without_face is Verdict.ACCEPTED) != (recorded is Verdict.ACCEPTED)


def measures_of(login: Login) -> dict[str, float]:
    """What the login's checks saw, less what the enrolment did."""
    if login.phase is Phase.WAITING:
        return {}
    measures = {"freshness": login.dots.test.evidence}
    if login.liveness is None:
        return measures
    look, turned = login.look, login.liveness.turn.samples
    if (echo := measure_echo(tints := login.tints)) and look.echo:
        seen, expected = (each.on(tints.kind, tints.usual_lag) for each in (echo, look.echo))
        measures["light_later_ms"] = 1000 * (seen.delay - expected.delay)
        measures["contrast_more"] = seen.contrast - expected.contrast
    if reliefs := [abs(sample.relief.by_nose) for sample in turned if sample.relief]:
        measures["relief_deg"] = max(reliefs)
    if (depth := eye_depth(turned)) and look.eye_depth_mm is not None:
        measures["eyes_deeper_mm"] = depth.mm - look.eye_depth_mm
    return measures
