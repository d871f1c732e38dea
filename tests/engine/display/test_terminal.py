import contextlib

from gazekey.auth.palette import GREEN
from gazekey.common.stimulus import NO_TINT, Dot
from gazekey.display.terminal import Terminal
from gazekey_sim.sandbox.monitor import Monitor
from support.outside import eventually


def test_a_tint_stays_behind_later_dots_and_goes_with_the_attempt():
    with contextlib.closing(Monitor()) as monitor, Terminal(monitor.path, "sudo") as terminal:
        terminal.draw(GREEN)
        terminal.draw(Dot(1, 1))
        eventually(lambda: monitor.picture()[0])
        assert monitor.tint() == GREEN
        terminal.restore()
        eventually(lambda: not monitor.picture()[0])
        assert monitor.tint() == NO_TINT
        terminal.draw(Dot(0, 0))
        eventually(lambda: monitor.picture()[0])
        assert monitor.tint() == NO_TINT
