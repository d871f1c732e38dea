"""The C shim's own decisions, with a client that would let anybody in."""

import signal
import tempfile
from pathlib import Path
from types import SimpleNamespace

import pytest

from gazekey_sim.sandbox import pam
from support.outside import needs_root
from support.pam_program import AUTH_ERR, AUTHINFO_UNAVAIL, GAZE_ALONE, call_pam, socket_pair_of

BOB, CAROL = 1, 2
ASK_PASSWORD = "auth optional pam_exec.so expose_authtok /bin/cat\n"
CONFIRM = "auth required {gaze} confirm after_password\n"


@pytest.fixture
def shim():
    with tempfile.TemporaryDirectory() as name:  # not tmp_path, which other users cannot enter
        folder = Path(name)
        folder.chmod(0o755)
        script, starts = folder / "python", folder / "starts"
        script.write_text(f'#!/bin/sh\necho "$@" >>{starts}\necho prompt Go; read go; echo match\n')
        script.chmod(0o755)
        starts.touch()
        starts.chmod(0o666)
        yield SimpleNamespace(
            module=pam.build_module(folder),
            module_arguments=f"python={script}",
            pam_folder=folder,
            script=script,
            starts=lambda: [line.split() for line in starts.read_text().splitlines()],
        )


def has_confirmed(shim):
    return any("confirm" in arguments for arguments in shim.starts())


def test_a_prompt_that_gets_no_answer_is_no_consent(shim):
    assert call_pam(shim, GAZE_ALONE, "").code == 0
    assert call_pam(shim, GAZE_ALONE).code == AUTHINFO_UNAVAIL


def test_gaze_is_not_offered_after_a_typed_password(shim):
    assert call_pam(shim, ASK_PASSWORD + GAZE_ALONE, "typed", "").code == AUTHINFO_UNAVAIL
    assert not shim.starts()


@pytest.mark.parametrize(("count", "code"), [(16, 0), (17, AUTHINFO_UNAVAIL)])
def test_the_shim_takes_at_most_16_arguments(shim, count, code):
    more = " x" * (count - 2)  # {gaze} brings two
    assert call_pam(shim, f"auth required {{gaze}}{more}\n", "").code == code


def test_a_ctrl_c_that_sudo_holds_back_ends_the_login(shim):
    shim.script.write_text("#!/bin/sh\necho prompt Go; read go; kill -INT $PPID\n")
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        assert call_pam(shim, GAZE_ALONE, "").code == AUTH_ERR
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


@needs_root
def test_confirm_never_grants(shim):
    assert call_pam(shim, ASK_PASSWORD + CONFIRM, "typed", "").code == AUTHINFO_UNAVAIL
    assert has_confirmed(shim)


@needs_root
@pytest.mark.parametrize(
    ("stack", "answers", "uid", "confirms"),
    [
        ("", [], None, False),
        (ASK_PASSWORD, ["typed"], BOB, False),
        (ASK_PASSWORD + "auth required {gaze} second_factor after_password\n", ["typed", ""], None, True),
        ("auth optional {gaze}\n" * 2, ["", "typed"], None, True),
    ],
    ids=["no password", "no root", "second factor", "a password after an earlier pass"],
)
def test_when_a_password_is_confirmed(shim, stack, answers, uid, confirms):
    call_pam(shim, stack + CONFIRM, *answers, uid=uid)
    assert has_confirmed(shim) == confirms


@needs_root
@pytest.mark.parametrize(
    ("service", "uid", "requester"), [("polkit-1", None, CAROL), ("polkit-1", BOB, BOB), ("sudo", None, 0)]
)
def test_only_polkits_root_helper_asks_for_its_peer(shim, service, uid, requester):
    ours, theirs = socket_pair_of(CAROL)
    with ours, theirs:
        call_pam(shim, GAZE_ALONE, "", service=service, stdin=theirs, uid=uid)
    (arguments,) = shim.starts()
    assert arguments[3:5] == ["alice", str(requester)]
