"""Whole PAM stacks through the real libpam, by way of both python-pam and pamela."""

import os
import signal
import termios
import threading
import time
from pathlib import Path

import pamela
import pytest
from dbus_fast import Message, MessageType

from gazekey.bus.calls import DAEMON
from gazekey.common.bus_names import NAME
from gazekey_attacks.actors import impostor
from gazekey_sim.sandbox import pam
from support.outside import counters, eventually, needs_root, within_three_tries
from support.pam_program import AUTH_ERR, AUTHINFO_UNAVAIL, call_pam


def through_pamela(folder, user, *answers):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(pamela, "PAM_START", pam.starter(folder))
        try:
            pamela.authenticate(user, list(answers) * 2, pam.SERVICE)
        except pamela.PAMError as error:
            return pam.Answer(False, error.errno, [])
    return pam.Answer(True, 0, [])


@pytest.fixture(
    params=[pam.log_in, pytest.param(through_pamela, marks=pytest.mark.slow)], ids=["python-pam", "pamela"]
)
def log_in(request, box, capfd):
    assert box.module, "these tests need a compiler and PAM's headers"

    def log_in(typed="", user="alice"):
        answer = request.param(box.pam_folder, user, typed)
        assert "Traceback" not in "".join([*answer.messages, *capfd.readouterr()])
        return answer

    return log_in


def alone(box, extra="", python=None):
    """A stack that returns the module's own code."""
    (line, *_) = (box.pam_folder / pam.SERVICE).read_text().splitlines()
    folder = box.folder / "alone"
    folder.mkdir(exist_ok=True)
    arguments = f"{line.partition(']')[2]} {extra} {f'python={python}' if python else ''}"
    (folder / pam.SERVICE).write_text(f"auth required {arguments}\naccount required pam_permit.so\n")
    return folder


def at_first_dot(box, act):
    def wait():
        eventually(lambda: box.monitor.picture()[0])
        act()

    threading.Thread(target=wait, daemon=True).start()


def client_pid():
    children = "".join(path.read_text() for path in Path("/proc/self/task").glob("*/children")).split()
    return next(int(pid) for pid in children if b"gazekey_pam" in Path(f"/proc/{pid}/cmdline").read_bytes())


def test_gaze_or_the_password_lets_alice_in_and_nobody_else(box, log_in):
    assert within_three_tries(lambda: log_in().granted)
    assert counters(box).read(box.alice).failures == 0
    assert log_in(box.password).granted
    assert not log_in("wrong").granted
    box.seat(impostor)
    assert log_in()[:2] == (False, AUTH_ERR)


@needs_root
def test_five_failures_turn_gaze_off_until_a_right_password(box, log_in):
    box.seat(impostor)
    for _ in range(4):
        counters(box).count_attempt(box.alice)
    assert not log_in().granted
    box.restart_engine()
    answer = pam.log_in(alone(box), "alice")
    assert answer.code == AUTHINFO_UNAVAIL
    assert answer.messages == ["gazekey: Gaze failed too often. It is off until you log in by password."]
    assert not log_in("wrong").granted
    assert counters(box).read(box.alice).failures == 5
    assert log_in(box.password).granted
    assert counters(box).read(box.alice).failures == 0


@needs_root
def test_a_gaze_pass_is_not_reported_as_a_password(box):
    before = counters(box).read(box.alice).password_at
    # A keyring's module asks for a token and checks nothing. As on Debian, `confirm` runs after a pass too.
    stack = (
        "auth requisite {gaze}\n"
        "auth required pam_exec.so expose_authtok /bin/cat\n"
        "auth optional {gaze} confirm after_password\n"
    )
    assert within_three_tries(lambda: call_pam(box, stack, "", "anything").code == 0)
    assert counters(box).read(box.alice).password_at == before


def absent(box):
    box.engine.kill()
    box.engine.wait()


def hung(box):
    box.engine.send_signal(signal.SIGSTOP)


def pose_as_engine(box, statuses):
    absent(box)

    def answer(call):
        if call.message_type is MessageType.METHOD_CALL and call.member in statuses:
            return Message.new_method_return(call, "(ssa{sv})", [[statuses[call.member], "", {}]])
        return None

    box.desktop.bus.add_message_handler(answer)
    box.desktop.wait_for(box.desktop.bus.request_name(NAME))


def impersonated(box):
    pose_as_engine(box, {"Check": "ok", "Verify": "match"})
    stack = box.pam_folder / pam.SERVICE
    stack.write_text(
        stack.read_text().replace(f"engine_uid={os.geteuid()}", f"engine_uid={os.geteuid() + 1}")
    )


def answers_early(box):
    pose_as_engine(box, {"Check": "match", "Verify": "match"})


def no_bus(box):
    (box.folder / "bus").unlink()


def no_camera(box):
    (box.folder / "camera").unlink()


def damaged_template(box):
    path = box.vault.path(box.alice, "template")
    path.write_bytes(path.read_bytes()[:-1])


def no_terminal(box):
    stack = box.pam_folder / pam.SERVICE
    stack.write_text(stack.read_text().replace(box.monitor.path, "/dev/null"))


def unknown_user(box):
    return "mallory"


@pytest.mark.parametrize(
    "fault",
    [
        absent,
        hung,
        impersonated,
        answers_early,
        no_bus,
        no_camera,
        damaged_template,
        no_terminal,
        unknown_user,
    ],
)
def test_a_fault_grants_nothing_and_leaves_the_password(box, log_in, fault):
    user = fault(box) or "alice"
    assert not log_in("", user).granted
    assert log_in(box.password, user).granted
    answer = pam.log_in(alone(box), user)
    assert answer.code == AUTHINFO_UNAVAIL
    assert not any("Enter" in message for message in answer.messages)


@pytest.mark.parametrize(
    ("status", "code"), [("match", 0), ("ok", AUTHINFO_UNAVAIL), ("yes", AUTHINFO_UNAVAIL)]
)
def test_only_a_match_grants(box, status, code):
    pose_as_engine(box, {"Check": "ok", "Verify": status})
    assert pam.log_in(alone(box), "alice").code == code


def test_an_open_prompt_holds_no_connection_and_outlasts_the_engine(box, monkeypatch):
    monkeypatch.setattr(pamela, "PAM_START", pam.starter(alone(box)))
    enter, run, bus = pamela.new_simple_password_conv([""] * 2, "utf8"), box.desktop.wait_for, box.desktop.bus

    def names():
        return run(DAEMON.call(bus, "ListNames"))[0]

    before, freed = sorted(names()), []

    @pamela.CONV_FUNC
    def converse(*arguments):
        if not freed:
            freed.append(eventually(lambda: sorted(names()) == before, 10))
            absent(box)
            eventually(lambda: NAME not in names())
            pose_as_engine(box, {"Verify": "match"})
        return enter(*arguments)

    handle = pamela.pam_start(pam.SERVICE, "alice", converse)
    code = pamela.PAM_AUTHENTICATE(handle, 0)
    pamela.PAM_END(handle, code)
    assert (freed, code) == ([True], 0)


def test_an_engine_killed_mid_challenge_counts_the_attempt(box, log_in):
    at_first_dot(box, box.engine.kill)
    assert not log_in().granted
    assert counters(box).read(box.alice).failures == 1
    assert log_in(box.password).granted


@pytest.mark.parametrize(
    "interrupt",
    [
        lambda box: os.kill(client_pid(), signal.SIGINT),
        lambda box: os.kill(client_pid(), signal.SIGHUP),
        lambda box: os.kill(client_pid(), signal.SIGKILL),
        lambda box: box.engine.kill(),
        hung,
    ],
    ids=["ctrl-c", "hang-up", "client killed", "engine killed", "engine hung"],
)
def test_the_terminal_is_restored_on_every_exit(box, interrupt):
    before, during = termios.tcgetattr(box.monitor.terminal), []
    at_first_dot(box, lambda: (during.append(termios.tcgetattr(box.monitor.terminal)), interrupt(box)))
    assert pam.log_in(alone(box), "alice").code == AUTHINFO_UNAVAIL
    assert not during[0][3] & termios.ECHO
    assert termios.tcgetattr(box.monitor.terminal) == before
    eventually(lambda: box.monitor.written.endswith("\x1b[?25h\x1b[?1049l"))


def test_the_shim_trusts_nothing_but_a_match_after_the_prompt(box):
    script = box.folder / "python"
    for body, code in [
        ("echo prompt Go; read go; echo match", 0),
        ("exit 0", AUTHINFO_UNAVAIL),
        ("echo match", AUTHINFO_UNAVAIL),
        ("echo prompt Go; read go; printf match", AUTHINFO_UNAVAIL),
        ("echo prompt Go; read go; echo matches", AUTHINFO_UNAVAIL),
        (r"echo prompt Go; read go; printf 'match\000es\n'", AUTHINFO_UNAVAIL),
        ("echo prompt Go; read go; kill -SEGV $$", AUTHINFO_UNAVAIL),
        ("exec tr '\\0' a </dev/zero", AUTHINFO_UNAVAIL),
        ("trap '' TERM; while :; do sleep 1 <&- >&-; done", AUTHINFO_UNAVAIL),
    ]:
        script.write_text(f"#!/bin/sh\n{body}\n")
        script.chmod(0o700)
        assert pam.log_in(alone(box, python=script), "alice").code == code, body
    assert pam.log_in(alone(box, python="/missing"), "alice").code == AUTHINFO_UNAVAIL
    assert pam.log_in(alone(box, "confirm"), "alice").code == AUTHINFO_UNAVAIL
    assert "no argument 'buss'" in pam.log_in(alone(box, "buss=x"), "alice").messages[0]


def test_the_client_gets_no_environment_descriptors_or_password(box):
    script, seen = box.folder / "python", box.folder / "seen"
    script.write_text(
        f"#!/bin/sh\ntrap '' TERM\ncat /proc/$$/environ >{seen}\nreadlink /proc/$$/fd/* >>{seen}\n"
        f"echo prompt Go\ncat >>{seen}\n"
    )
    script.chmod(0o700)
    with (box.folder / "secret").open("w") as secret:
        os.set_inheritable(secret.fileno(), True)
        assert pam.log_in(alone(box, python=script), "alice", "hunter2").code == AUTHINFO_UNAVAIL
    assert "/dev/null" in seen.read_text()
    assert not any(word in seen.read_text() for word in ("PATH=", "secret", "hunter2"))


def test_the_stock_module_serves_where_the_shim_cannot_be_built(box):
    pam.write_stack(box.pam_folder, None, box.module_arguments, box.password)
    assert within_three_tries(lambda: pam.log_in(box.pam_folder, "alice").granted)
    box.seat(impostor)
    assert not pam.log_in(box.pam_folder, "alice").granted
    assert pam.log_in(box.pam_folder, "alice", box.password).granted


@pytest.mark.slow
def test_print_the_delay_after_a_typed_password(box, monkeypatch):
    monkeypatch.setattr(pamela, "PAM_START", pam.starter(box.pam_folder))
    typing, times = pamela.new_simple_password_conv([box.password] * 9, "utf8"), []
    converse = pamela.CONV_FUNC(lambda *arguments: times.append(time.monotonic()) or typing(*arguments))
    for _ in range(9):
        handle = pamela.pam_start(pam.SERVICE, "alice", converse)
        assert pamela.PAM_AUTHENTICATE(handle, 0) == 0
        times[-1] = time.monotonic() - times[-1]
        pamela.PAM_END(handle, 0)
    print(f"median {1000 * sorted(times)[4]:.0f} ms")
