from types import SimpleNamespace
from unittest.mock import Mock

from gazekey.auth.tints import TintShown
from gazekey.capture.run import run_on_camera
from gazekey.common.outcome import Outcome, Status

DONE = Outcome(Status.OK, "Done.")


def three_reads(**parts):
    """A procedure that ends at the third read, and a camera whose second has no picture."""
    procedure = SimpleNamespace(outcome=None, due=9.0, needs=Mock(), see=Mock(), **parts)

    def advance(now):
        procedure.outcome = DONE if now == 3 else None
        return [now]

    procedure.advance = advance
    return procedure, Mock(read=Mock(side_effect=[(1, "first"), (2, None), (3, "third")]))


def test_each_picture_is_seen_each_event_sent_and_each_report_heard():
    (procedure, camera), sent = three_reads(tints=Mock()), []
    observer = Mock(observe=lambda image, now, need: image)
    outcome = run_on_camera(procedure, camera, observer, sent.append, reports=lambda now: [TintShown(0, now)])
    assert (outcome, sent) == (DONE, [1, 2, 3])
    assert [each.args[0] for each in procedure.see.call_args_list] == ["first", "third"]
    assert [each.args[0].time for each in procedure.tints.hear.call_args_list] == [1, 2, 3]


def test_a_procedure_without_tints_runs_until_it_ends_or_is_cancelled():
    assert run_on_camera(*three_reads(), Mock(), Mock()) == DONE
    sent = []
    assert run_on_camera(*three_reads(), Mock(), sent.append, lambda: bool(sent)).status is Status.CANCELLED
    assert sent == [1]
