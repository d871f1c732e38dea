"""Runs a login or an enrolment on a camera. The service and the simulator share this loop."""

from collections.abc import Callable, Iterable

from gazekey.auth.procedure import Event, Procedure
from gazekey.auth.tints import Tinting, TintSent, TintShown
from gazekey.common.outcome import Outcome, Status
from gazekey.sensors.camera import Camera
from gazekey.vision.observer import Observer


def run_on_camera(
    procedure: Procedure,
    camera: Camera,
    observer: Observer,
    emit: Callable[[Event], None],
    cancelled: Callable[[], bool] = lambda: False,
    reports: Callable[[float], Iterable[TintSent | TintShown]] = lambda now: (),
) -> Outcome:
    """`reports` gives the news about the tints' times, after each read."""
    tints = procedure.tints if isinstance(procedure, Tinting) else None
    while procedure.outcome is None:
        if cancelled():
            return Outcome(Status.CANCELLED, "Cancelled.")
        now, image = camera.read(until=procedure.due)
        if tints:
            for report in reports(now):
                tints.hear(report)
        if image is not None:
            procedure.see(observer.observe(image, now, procedure.needs(now)))
        for event in procedure.advance(now):
            emit(event)
    return procedure.outcome
