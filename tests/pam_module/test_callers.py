"""The module as real programs call it: sudo, polkit's helper, GNOME's dialog, and a locker without root."""

import asyncio
import subprocess
import sys
import time
from pathlib import Path

import pytest

from gazekey.auth.admission import Limits
from gazekey.common.outcome import Outcome, Status
from gazekey.store.counters import AttemptCounters
from gazekey_attacks.actors import impostor
from gazekey_pam import client, stock
from gazekey_pam.request import Options, Request
from gazekey_sim.sandbox import pam
from support.outside import AREA, call, counters, eventually, join, me, needs_root, within_three_tries
from support.pam_program import (
    AUTH_ERR,
    AUTHINFO_UNAVAIL,
    GAZE_ALONE,
    PASSWORD,
    SECOND_FACTOR,
    call_pam,
    socket_pair_of,
)

BOB = 1
# Of the password "secret".
HASH = "$6$salt$egUxKNxDs8kPfh8iPMNcosMhb2eWah6d3R44JDm5Rj/j/XWR5E33QPd0YmHXoDHOIDR6kL5D3JcQcz0O8FHE00"
# Debian's common-auth. pam_permit stands for a fingerprint reader, before or after pam_unix.
DEBIAN = """\
auth [success=4 auth_err=die default=ignore] {gaze}
auth [success=3 default=ignore] BEFORE
auth [success=2 default=ignore] pam_unix.so try_first_pass nodelay
auth [success=1 default=ignore] AFTER
auth requisite pam_deny.so
auth required pam_permit.so
auth optional {gaze} confirm
"""


def debian(before="pam_deny.so", after="pam_deny.so"):
    return DEBIAN.replace("BEFORE", before).replace("AFTER", after)


@needs_root
def test_only_a_password_that_pam_unix_accepted_counts(box, tmp_path):
    (tmp_path / "passwd").write_text(f"root:x:0:0::/:\nalice:x:{box.alice.uid}:1::/:\n")
    (tmp_path / "shadow").write_text(f"alice:{HASH}:20000::::::\n")

    def log_in(stack, typed):
        code = call_pam(box, stack, typed, accounts=str(tmp_path)).code
        return code, counters(box).read(box.alice).failures

    counters(box).count_attempt(box.alice)
    assert log_in(debian(before="pam_permit.so"), "junk") == (0, 1)
    assert log_in(debian(after="pam_permit.so"), "junk") == (0, 1)
    second_factor = "auth optional pam_unix.so nodelay\nauth required {gaze} second_factor\n"
    for typed, last in (("junk", "needs the password first."), ("secret", "Press Enter for gaze: ")):
        assert call_pam(box, second_factor, typed, accounts=str(tmp_path)).shown[-1].endswith(last)
    assert log_in(debian(), "secret") == (0, 0)


@needs_root
def test_polkits_helper_asks_for_whoever_is_on_its_socket(box):
    def offered(uid=0):
        ours, theirs = socket_pair_of(uid)
        with ours, theirs:
            return bool(call_pam(box, GAZE_ALONE, service="polkit-1", stdin=theirs).shown)

    box.desktop.callers_session = box.desktop.callers_user = None
    assert [offered(box.alice.uid), offered(BOB), offered()] == [True, False, False]
    assert not call_pam(box, GAZE_ALONE, service="cockpit").shown
    box.desktop.callers_user = box.alice.uid  # as under sudo, in a desktop's terminal
    assert call(box, "Check", "alice", me(), AREA)["status"] == "ok"


@needs_root
def test_a_setuid_peer_such_as_pkexec_asks_for_its_real_user():
    script = f"import os; os.setresuid({BOB}, 0, 0); print(flush=True); input()"
    with subprocess.Popen(
        [sys.executable, "-c", script], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as peer:
        peer.stdout.readline()
        assert Request("alice", 0, peer.pid, "polkit-1", "", "").requester[:2] == [BOB, peer.pid]
        peer.communicate(b"\n")


def test_under_sudos_silence_the_reason_stands_where_the_dot_was(box):
    box.seat(impostor)
    code, shown = call_pam(box, GAZE_ALONE, "", silent=True)
    assert (code, len(shown)) == (AUTH_ERR, 1)
    eventually(lambda: "gazekey: " in box.monitor.written.partition("\x1b[?1049l")[2], 5)
    for _ in range(4):
        counters(box).count_attempt(box.alice)
    assert call_pam(box, GAZE_ALONE, silent=True) == (AUTHINFO_UNAVAIL, [])
    eventually(lambda: "failed too often" in box.monitor.written, 5)


def test_the_old_argument_cues_is_named_and_leaves_the_password(box):
    stack = (box.pam_folder / pam.SERVICE).read_text().replace("\n", " cues\n", 1)
    assert call_pam(box, stack, box.password) == (
        0,
        ["gazekey: pam_gazekey has no argument 'cues'.", "Password: "],
    )


def test_under_gnome_the_window_asks_before_the_dialog_can_cover_it(box):
    stack = f"auth [success=done auth_err=die default=ignore] {{gaze}}\nauth required {PASSWORD}\n"

    def from_gnome(stack=stack):
        return call_pam(box, stack, box.password, service="polkit-1", name="gnome-shell")

    async def scene():
        agent = await join(box)
        agent.draw_on(box)
        serving = asyncio.create_task(agent.call("ServeDisplay", "alice", AREA[1:]))
        await asyncio.to_thread(eventually, lambda: call(box, "Status", "alice")["agent"])

        async def answer(agreed):
            agent.signals.clear()
            result = asyncio.create_task(asyncio.to_thread(from_gnome))
            await asyncio.to_thread(eventually, lambda: agent.signals)
            await agent.call("AnswerDisplay", agreed)
            return await result

        assert await answer(False) == (0, ["Password: "])
        assert "Dot" not in {signal.member for signal in agent.signals}
        box.seat(impostor)
        assert await answer(True) == (AUTH_ERR, [])
        assert [signal.member for signal in agent.signals[-2:]] == ["Failed", "Finished"]
        code, shown = await asyncio.to_thread(from_gnome, SECOND_FACTOR)
        assert (code, "Use sudo" in shown[-1]) == (AUTHINFO_UNAVAIL, True)
        serving.cancel()

    assert from_gnome() == (0, ["Password: "])  # with no window
    asyncio.run(scene())


def test_second_factor_mode_refuses_a_screen_without_the_dot_and_says_so(box):
    code, shown = call_pam(box, SECOND_FACTOR, box.password, service="kde")
    assert (code, "text console" in shown[-1]) == (AUTHINFO_UNAVAIL, True)


def test_a_locker_without_root_that_has_checked_the_password_outlasts_the_72_hours(box):
    """Without the shim: another user may be unable to start this Python."""
    uid = box.alice.uid

    def locker(*arguments):
        script = f"import os, gazekey_pam.stock as client; os.setuid({uid}); raise SystemExit(client.main())"
        command = [sys.executable, "-c", script, *box.module_arguments.split(), *arguments]
        return subprocess.run(command, env={"PAM_USER": "alice"}, capture_output=True, text=True)

    box.folder.chmod(0o711)
    Path(box.monitor.path).chmod(0o666)
    long_ago = time.time() - 73 * 3600
    AttemptCounters(box.vault, Limits(), lambda: long_ago).record_password(box.alice)
    assert "72 hours" in locker().stdout
    assert within_three_tries(lambda: locker("second_factor").returncode == 0)
    assert counters(box).read(box.alice).password_at == pytest.approx(long_ago, abs=1)


@needs_root
def test_the_claim_to_have_checked_the_password_cannot_end_a_watch(box):
    async def scene():
        alice = await join(box, box.alice.uid)
        alice.draw_on(box)
        assert await alice.passes("VerifyAfterPassword", "alice", me(), AREA)
        watch = asyncio.create_task(alice.call("Watch", "alice"))
        await asyncio.to_thread(eventually, lambda: call(box, "Status", "alice").get("watch"))
        assert (await alice.call("StopWatch", "alice"))["status"] == "denied"
        watch.cancel()

    box.desktop.polkit_agrees = False
    AttemptCounters(box.vault, Limits(), lambda: time.time() - 73 * 3600).record_password(box.alice)
    asyncio.run(scene())


def test_a_scripts_enter_draws_nothing_on_the_terminal_should_the_window_leave(monkeypatch):
    async def check(*_):
        return Outcome(Status.OK, "", {"window": True})

    async def verify(request, options, screen, seconds):
        return screen

    monkeypatch.setattr(client, "_check", check)
    monkeypatch.setattr(client, "_verify", verify)
    request = Request("alice", 1000, 1, "sudo", "", "")
    for typed, offered in ((True, "terminal"), (False, None)):
        monkeypatch.setattr(Request, "reads_a_terminal", lambda _, typed=typed: typed)
        assert (
            asyncio.run(client._authenticate(request, Options(), stock.Conversation(), "terminal")) == offered
        )
