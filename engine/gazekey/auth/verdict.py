"""The one function that grants."""

from gazekey.auth.evidence import Answer, Evidence, Reason
from gazekey.auth.liveness.checks import CHECKS
from gazekey.auth.policy import Policy
from gazekey.common.outcome import Outcome, Status

RECOGNISED = "Recognised."
ADVICE = {
    Reason.FACE_LOST: "The face was lost. Stay in view until the dot is gone.",
    Reason.FACE_UNCLEAR: "The face was not seen clearly. Keep your eyes open, hold still and add light.",
    Reason.NOT_RECOGNISED: (
        "The face was not recognised. With new glasses or a new camera, run: gazekey enroll --add"
    ),
    Reason.NOT_FOLLOWED: "The eyes did not follow the dot.",
    Reason.NOT_LIVE: "A check against spoofs could not be made.",
    Reason.UNFINISHED: "Too few frames showed a face. Stay in view until the dot is gone.",
}


def decide(seen: Evidence, policy: Policy) -> Outcome:
    """Called when all have answered, one has failed, or time is up."""
    if not seen.one_track:
        return refuse(Reason.FACE_LOST)
    if seen.face is Answer.FAILED:
        return refuse(Reason.NOT_RECOGNISED)
    if seen.face is not Answer.PASSED:
        return refuse(Reason.FACE_UNCLEAR)
    if seen.freshness is not Answer.PASSED:
        return refuse(Reason.NOT_FOLLOWED)
    if (check := policy.first_unmet(seen.checks)) is not None:
        return refuse(Reason.NOT_LIVE, check)
    if seen.objection is not None:
        return refuse(seen.objection)
    return Outcome(Status.MATCH, RECOGNISED)


def refuse(reason: Reason, check: str = "") -> Outcome:
    advice = CHECKS[check].advice if check in CHECKS else ADVICE[reason]
    return Outcome(Status.NO_MATCH, advice, {"reason": reason.value})
