"""What a login's checks saw, less what the enrolment did."""

from gazekey.auth.liveness.eye_depth import eye_depth
from gazekey.auth.liveness.reflection import Echoes
from gazekey.auth.login import Login


def measures_of(login: Login) -> dict[str, float]:
    if login.liveness is None:
        return {}
    look, turned = login.look, login.liveness.turn.samples
    measures = {"freshness": login.dots.test.evidence}
    if (echoes := Echoes.of(login.liveness.tints)) and look.echo:
        measures["light_later_ms"] = 1000 * (echoes.echo.delay - look.echo.delay)
        measures["contrast_more"] = echoes.echo.contrast - look.echo.contrast
    if reliefs := [abs(sample.relief.by_nose) for sample in turned if sample.relief]:
        measures["relief_deg"] = max(reliefs)
    if (depth := eye_depth(turned)) and look.eye_depth_mm is not None:
        measures["eyes_deeper_mm"] = depth.mm - look.eye_depth_mm
    return measures
