"""The client's own decisions, against a scripted engine. The other files here run it through libpam."""

import asyncio
import contextlib
from unittest.mock import AsyncMock, MagicMock, Mock, call

import pytest

from gazekey.common.errors import EngineError, GazekeyError
from gazekey.common.outcome import Outcome, Status
from gazekey.common.stimulus import CENTRE
from gazekey_pam import client
from gazekey_pam import run as runner
from gazekey_pam.request import Request

MATCH, READY = Outcome(Status.MATCH, "Recognised."), Outcome(Status.OK, "Ready.")
PROMPT = "[sudo] Password for alice, or Enter for gaze: "
AREA = (310.0, 174.0)


class Login:
    """As it starts out: sudo in a terminal, a user who presses Enter, and an engine that matches."""

    def __init__(self, monkeypatch):
        self.answers = {"Check": READY, "Verify": MATCH, "ConfirmPassword": READY}
        self.agrees = self.has_terminal = self.reads_a_terminal = True
        self.started = self.is_gnome_dialog = False
        self.calls, self.prompts, self.told, self.pauses, self.uid = [], [], [], [], 0
        self.screen = MagicMock(area=AREA, wait_for_enter=AsyncMock(return_value=True))
        self.screen.__enter__.return_value, self.screen.__exit__.return_value = self.screen, False
        self.write_line = Mock()
        monkeypatch.setattr(client, "connect", lambda *_: contextlib.nullcontext(self))
        monkeypatch.setattr(client, "Terminal", self._terminal)
        monkeypatch.setattr(client.os, "geteuid", lambda: self.uid)
        monkeypatch.setattr(runner, "write_line", self.write_line)
        monkeypatch.setattr(Request, "is_gnome_dialog", lambda _: self.is_gnome_dialog)
        monkeypatch.setattr(Request, "reads_a_terminal", lambda _: self.reads_a_terminal)

    def run(self, *arguments, service="sudo", silent=False):
        return runner.run(Request("alice", 1000, 7, service, "", "", silent), arguments, self)

    def ready(self, **details):
        self.answers["Check"] = READY._replace(details=details)

    @property
    def methods(self):
        return [method for method, *_ in self.calls]

    @property
    def offered_area(self):
        return tuple(self.calls[-1][-1][1:])

    async def call(self, method, *arguments):
        self.calls.append((method, *arguments))
        for seconds in self.pauses if method.startswith("Verify") else ():
            await asyncio.sleep(seconds)
            self._show(CENTRE)
        if isinstance(answer := self.answers[method.removesuffix("AfterPassword")], Exception):
            raise answer
        return answer

    def showing(self, show, *, report):
        self._show, self.reports = show, report
        return contextlib.nullcontext()

    async def agreed(self, prompt):
        self.prompts.append(prompt)
        self.started = self.agrees
        return self.agrees

    def tell(self, text):
        self.told.append(text)

    def _terminal(self, path, title):
        self.terminal_path = path
        if not self.has_terminal:
            raise GazekeyError("no terminal")
        return self.screen


@pytest.fixture
def login(monkeypatch):
    return Login(monkeypatch)


def test_a_login_checks_prompts_draws_and_verifies(login):
    login.pauses = [0]
    assert login.run() is Status.MATCH
    assert (login.methods, login.prompts, login.told) == (["Check", "Verify"], [PROMPT], [])
    assert (login.offered_area, login.terminal_path, login.reports) == (AREA, "/dev/tty", True)
    login.screen.draw.assert_called_once_with(CENTRE)


@pytest.mark.parametrize("status", [each for each in Status if each is not Status.OK])
def test_no_answer_to_the_check_grants_or_prompts(login, status):
    login.answers["Check"] = Outcome(status, "Why.")
    assert login.run() is (Status.ERROR if status is Status.MATCH else status)
    assert (login.methods, login.prompts) == (["Check"], [])
    assert login.told == ["gazekey: Why."] * (status in runner.WORTH_SAYING)


def test_a_typed_password_starts_no_attempt(login):
    login.agrees = False
    assert (login.run(), login.methods, login.told) == (Status.CANCELLED, ["Check"], [])


def test_a_confirmation_clears_the_failures_and_says_nothing(login):
    login.answers["ConfirmPassword"] = Outcome(Status.DAMAGED, "Why.")
    login.run("confirm")
    assert (login.calls, login.told) == ([("ConfirmPassword", "alice", False)], [])


def test_a_second_factor_keeps_the_failures(login):
    assert login.run("second_factor") is Status.MATCH
    assert login.calls[0] == ("ConfirmPassword", "alice", True)
    assert login.methods[1:] == ["CheckAfterPassword", "VerifyAfterPassword"]
    assert login.prompts == ["[sudo] Press Enter for gaze: "]


@pytest.mark.parametrize(
    ("status", "service", "uid", "added"),
    [
        (Status.NO_DISPLAY, "sddm", 0, f" {client.USE_CONSOLE}"),
        (Status.NO_DISPLAY, "sudo", 0, ""),
        (Status.PASSWORD_DUE, "kde", 1000, f" {client.NOT_BELIEVED}"),
        (Status.PASSWORD_DUE, "sudo", 0, ""),
        (Status.BUSY, "kde", 1000, ""),
    ],
)
def test_a_refused_second_factor_says_the_way_out(login, status, service, uid, added):
    login.answers["Check"], login.uid = Outcome(status, "Why."), uid
    login.run("second_factor", service=service)
    assert login.told == [f"gazekey: Why.{added}"]


@pytest.mark.parametrize(("arguments", "words"), [((), "Password, or"), (("second_factor",), "Press")])
def test_a_lock_screen_gets_a_short_prompt_and_no_terminal(login, arguments, words):
    login.ready(screen=True, window=True)
    login.pauses = [0]
    assert login.run(*arguments) is Status.MATCH
    assert (login.prompts, login.offered_area) == ([f"{words} Enter for gaze: "], client.NO_AREA)


@pytest.mark.parametrize(
    ("details", "arguments", "status"),
    [
        ({"window": True}, (), Status.MATCH),
        ({"window": True, "kind": "gnome-shell"}, ("second_factor",), Status.MATCH),
        ({"window": True, "kind": "x11"}, ("second_factor",), Status.NO_DISPLAY),
        ({}, (), Status.NO_DISPLAY),
    ],
)
def test_gnome_s_dialog_leaves_the_key_to_a_window_that_can_be_seen(login, details, arguments, status):
    login.ready(**details)
    login.is_gnome_dialog = True
    assert login.run(*arguments) is status
    assert login.prompts == [None] * (status is Status.MATCH)


@pytest.mark.parametrize(
    ("key", "status"), [(True, "match"), (False, "cancelled"), (TimeoutError, "cancelled")]
)
def test_an_enter_from_a_pipe_needs_another_at_the_terminal(login, key, status):
    login.reads_a_terminal, login.screen.wait_for_enter.side_effect = False, [key]
    assert login.run() == status
    assert ("Verify" in login.methods) == (key is True)
    login.screen.draw.assert_called_once_with("Press Enter and follow the dot")


def test_after_an_enter_from_a_pipe_only_the_window_may_draw(login):
    login.ready(window=True)
    login.reads_a_terminal = False
    assert (login.run(), login.offered_area) == (Status.MATCH, client.NO_AREA)
    login.screen.wait_for_enter.assert_not_called()


def test_a_terminal_that_root_names_needs_no_second_key(login):
    login.reads_a_terminal = False
    assert (login.run("terminal=/dev/tty9"), login.terminal_path) == (Status.MATCH, "/dev/tty9")
    login.screen.wait_for_enter.assert_not_called()


def test_without_a_terminal_the_engine_may_still_have_a_window(login):
    login.has_terminal = login.reads_a_terminal = False
    assert (login.run(), login.offered_area) == (Status.MATCH, client.NO_AREA)


@pytest.mark.parametrize(
    ("details", "limits"),
    [({}, [7]), ({"window": True}, [42]), ({"window": True, "extra_seconds": 21.0}, [63])],
)
def test_silence_has_a_limit_which_each_stimulus_renews(login, monkeypatch, details, limits):
    timeouts = MagicMock()
    timeouts.return_value.__aenter__.return_value = silence = Mock()
    monkeypatch.setattr(client.asyncio, "timeout", timeouts)
    login.ready(**details)
    login.pauses = [0, 0]
    login.run()
    assert timeouts.call_args_list == [call(client.ANSWER_SECONDS), *map(call, limits)]
    assert silence.reschedule.call_count == 2


def test_an_error_or_a_bad_argument_grants_nothing(login):
    login.answers["Verify"] = EngineError("Gone.")
    assert (login.run(), login.told) == (Status.ERROR, ["gazekey: Gone."])
    assert login.run("colour=red") is Status.INVALID


@pytest.mark.parametrize(
    ("arguments", "silent", "gnome", "written", "told"),
    [
        ((), False, False, None, True),
        ((), True, False, "/dev/tty", True),
        (("terminal=/dev/tty9",), True, False, "/dev/tty9", True),
        ((), True, True, None, False),
    ],
)
def test_a_failure_is_told_where_the_user_looks(login, arguments, silent, gnome, written, told):
    login.ready(window=True)
    login.answers["Verify"], login.is_gnome_dialog = Outcome(Status.NO_MATCH, "No."), gnome
    assert login.run(*arguments, silent=silent) is Status.NO_MATCH
    assert login.told == ["gazekey: No."] * told
    assert login.write_line.call_args_list == [call(written, "gazekey: No.")] * bool(written)


def test_gnome_s_dialog_is_told_of_a_refusal_that_no_window_has_shown(login):
    login.answers["Check"], login.is_gnome_dialog = Outcome(Status.DAMAGED, "Why."), True
    login.run()
    assert login.told == ["gazekey: Why."]


def test_a_notice_comes_only_with_a_pass(login):
    login.answers["Check"] = Outcome(Status.BUSY, "", {"notice": "Keyring."})
    login.run()
    assert login.told == []
    login.answers |= {"Check": READY, "Verify": MATCH._replace(details={"notice": "Keyring."})}
    login.run()
    assert login.told == ["gazekey: Keyring."]
