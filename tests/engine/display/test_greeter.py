"""The drawer's ties to a login screen, before a stand-in logind."""

import asyncio
import contextlib
import os
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from gazekey.auth.admission import Session
from gazekey.common.errors import GazekeyError
from gazekey.display import greeter
from gazekey_sim.sandbox.desktop import Desktop
from support.outside import eventually, needs_root

HOOK = Path(__file__).parents[3] / "packaging/files/usr/libexec/gazekey/greeter"
GREETER, USER = Session("c1", 1, "greeter", remote=False), Session("2", 1000, "user", remote=False)


@pytest.fixture
def logind(tmp_path, monkeypatch):
    monkeypatch.setattr(greeter, "START_POLL_SECONDS", 0.005)
    monkeypatch.setattr(greeter, "END_POLL_SECONDS", 0.005)
    command = ["dbus-daemon", "--session", "--print-address", f"--address=unix:dir={tmp_path}"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as daemon:
        try:
            address = daemon.stdout.readline().strip()
            with contextlib.closing(Desktop(address, USER.uid)) as desktop:
                desktop.address = address
                yield desktop
        finally:
            daemon.terminate()


def test_it_waits_for_the_greeter_outlasts_a_switch_of_console_and_leaves_at_login(logind):
    async def after(sessions, task):
        await asyncio.sleep(0.1)
        assert not task.done()
        logind.sessions = sessions
        return await asyncio.wait_for(task, 10)

    async def login():
        found = await after([GREETER], asyncio.create_task(greeter.wait_for_greeter(logind.address)))
        assert found.uid == GREETER.uid
        logind.sessions = [USER, GREETER]
        await after([USER], asyncio.create_task(greeter.wait_for_login(logind.address, found)))

    asyncio.run(login())


@pytest.mark.parametrize("kind", ["user", "greeter"])
def test_it_gives_up_before_a_persons_session_whatever_class_that_claims(logind, monkeypatch, kind):
    logind.sessions = [Session("2", 1000, kind, remote=False)]
    monkeypatch.setattr(greeter, "START_SECONDS", 0.1)
    with pytest.raises(GazekeyError, match="No login screen"):
        asyncio.run(greeter.wait_for_greeter(logind.address))


def test_it_finds_the_compositors_socket_and_not_its_lock(tmp_path, monkeypatch):
    for name, value in {"DISPLAY": "", "WAYLAND_DISPLAY": "", "XDG_RUNTIME_DIR": str(tmp_path)}.items():
        monkeypatch.setenv(name, value)
    (tmp_path / "wayland-0.lock").touch()
    with socket.create_server(str(tmp_path / "wayland-1"), family=socket.AF_UNIX):
        asyncio.run(greeter.wait_for_compositor())
    assert os.environ["WAYLAND_DISPLAY"] == str(tmp_path / "wayland-1")


@needs_root
def test_root_is_given_up_for_good():
    script = "import os; from gazekey.display.greeter import *; become(Greeter('', 1))\n"
    script += "print(os.getresuid(), 0 in os.getresgid(), os.getgroups())"
    said = subprocess.check_output([sys.executable, "-c", script], text=True, extra_groups=[0])
    assert said == "(1, 1, 1) False []\n"


def test_the_hook_runs_the_display_managers_own_command_though_the_drawer_fails(tmp_path):
    (tmp_path / "gazekey").write_text(f'#!/bin/sh\necho "$@" >{tmp_path}/started; exit 1\n')
    (tmp_path / "gazekey").chmod(0o755)
    environment = {"PATH": f"{tmp_path}:{os.defpath}"}
    assert subprocess.run([HOOK], env=environment).returncode == 0
    assert subprocess.check_output([HOOK, "echo", "a  b"], env=environment) == b"a  b\n"
    eventually(lambda: (file := tmp_path / "started").exists() and file.read_text() == "agent --greeter\n")
