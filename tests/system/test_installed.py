"""The package on a real system. These tests run in order, as one user's story."""

import re
import subprocess
import time
from pathlib import Path

import pytest

from gazekey_attacks.actors import impostor, replay
from gazekey_sim.actors import genuine
from gazekey_sim.sandbox.sandbox import Sandbox
from support.installed import (
    ANY_KEY,
    DOT,
    GAZE,
    ONLY_PASSWORD,
    PASSWORD,
    POLKIT_AGENT,
    SUDO,
    failures,
    installed,
    key_finding,
    package,
)
from support.outside import eventually

pytestmark = pytest.mark.system

CTRL_C = ("Enter for gaze: ", "\x03")
OWN_KEY = ("Press Enter and", "\n")
ENGINE = "org.gazekey.Engine1 /org/gazekey/Engine1 org.gazekey.Engine1"


@pytest.fixture(scope="module")
def laptop(enrolled_look):
    with Sandbox(look=enrolled_look) as box:
        yield box


@pytest.fixture(scope="module")
def system(laptop, models, tmp_path_factory):
    with installed(laptop, tmp_path_factory.mktemp("system"), package(), {models: "/models"}) as system:
        yield system


@pytest.fixture(autouse=True)
def _alice_is_there(laptop):
    laptop.seat(genuine)


def pam_is_untouched(system):
    return not system.root("diff /common-auth.before /etc/pam.d/common-auth", check=False)


def test_setup_changes_pam_only_after_a_passed_trial(system, laptop):
    setup = "sudo -k gazekey setup --camera /camera --models-from /models"
    assert "FAIL" in system.shell("gazekey doctor")[1]
    assert system.shell("gazekey setup --dry-run")[0] == 0
    system.type(("", f'{setup}; echo "<<$?>>"\n'), ONLY_PASSWORD, ANY_KEY)
    system.expect("Enrolment was (good|usable)")
    laptop.seat(impostor)
    system.type(ANY_KEY, ANY_KEY, ANY_KEY)
    assert system.expect(r"<<(\d+)>>")[1] == "1"
    assert (pam_is_untouched(system), failures(system)) == (True, 0)
    laptop.seat(genuine)
    assert system.shell(setup, ONLY_PASSWORD, ANY_KEY)[0] == 0
    assert system.shell("gazekey doctor")[0] == 0
    assert "sealed to the TPM" in key_finding(system)


def test_the_package_is_small_and_whole(system):
    installed_kib = sum(
        map(int, system.root("du -sk /usr/lib/gazekey /usr/share/doc/gazekey | cut -f1").split())
    )
    print(f"download {package().stat().st_size / 1e6:.0f} MB, installed {installed_kib * 1024 / 1e6:.0f} MB")
    assert (package().stat().st_size <= 130e6, installed_kib * 1024 <= 400e6) == (True, True)
    shipped = system.root("dpkg -L gazekey")
    assert not re.search("site-packages/(pyarrow|sklearn|scipy|PySide6|gazekey_sim)", shipped)
    files = Path(__file__).parents[2] / "packaging/files"
    for path in (*files.rglob("*"), files / "usr/share/bash-completion/completions/gazekey"):
        assert f"/{path.relative_to(files)}" in shipped
    status, shown = system.shell("gazekey demo")
    assert (status, "pip install '.[sim]'" in shown) == (1, True)


def test_the_engine_is_small_again_after_a_login(system):
    def resident():
        status = system.root("cat /proc/$(systemctl show --value --property MainPID gazekey)/status")
        return 1024 * int(re.search(r"VmRSS:\s+(\d+)", status)[1])

    eventually(lambda: time.sleep(2) or resident() <= 150e6, 90)
    print(f"idle engine {resident() / 1e6:.0f} MB")


@pytest.mark.parametrize(
    "command", [SUDO, "su alice -c true", f"sh -c '{POLKIT_AGENT}; pkexec true'", "python3 /locker.py"]
)
def test_gaze_passes_a_replay_fails_and_the_password_works(system, laptop, command):
    gaze = [GAZE, OWN_KEY] if "pkexec" in command else [GAZE]  # polkit's helper hears through a pipe
    assert system.shell(command, *gaze)[0] == 0
    laptop.seat(replay)
    status, shown = system.shell(command, *gaze, *[CTRL_C] * (command == SUDO))
    assert status != 0
    assert failures(system) == 1, shown
    assert system.shell(command, PASSWORD)[0] == 0
    assert failures(system) == ("locker" in command)  # only root is believed
    system.shell(SUDO, PASSWORD)


def test_console_login(system, laptop):
    def log_in(answer):
        system.type(("login: ", "alice\n"), answer)

    system.type(("", "exit\n"))
    laptop.seat(replay)
    log_in(GAZE)
    system.expect("Login incorrect")
    log_in(PASSWORD)
    system.type((r"\$ ", "exit\n"))
    laptop.seat(genuine)
    log_in(GAZE)
    system.expect(r"\$ ")
    assert system.shell("test $(whoami) = alice")[0] == 0


def test_ctrl_c_frees_the_camera_and_leaves_the_password(system):
    system.type(("", f"{SUDO}\n"), GAZE, (DOT, "\x03"))
    system.expect(r"(?s)\x1b\[\?1049l.*\$ ")
    assert system.shell(SUDO, PASSWORD)[0] == 0
    assert "cancelled for 'alice' from 'sudo'" in system.root("journalctl -u gazekey")


def test_pipes_and_scripts(system):
    assert system.shell("echo secret | sudo -kS true")[0] == 0
    assert "HELLO" in system.shell("echo hello | sudo -k tr a-z A-Z | cat", GAZE, OWN_KEY)[1]
    for script in ("sudo -kn true", "echo | sudo -kS true", "echo | setsid -w sudo -kS true"):
        status, shown = system.shell(script)
        assert status == 1
        assert not re.search(DOT, shown)


def test_remote_sessions_get_only_the_password(system):
    ssh = "ssh -t -o StrictHostKeyChecking=no alice@127.0.0.1"
    for command in (SUDO, "systemd-run --user --pty --wait --quiet sudo -k true"):
        status, shown = system.shell(f"{ssh} {command}", ("'s password: ", "secret\n"), ONLY_PASSWORD)
        assert (status, "gaze" in shown) == (0, False)


def test_a_local_tmux_gets_no_gaze_while_someone_can_attach_from_afar(system):
    system.shell("tmux new -d; ssh-keygen -qN '' -f .ssh/id_rsa; cp .ssh/id_rsa.pub .ssh/authorized_keys")
    system.shell("ssh -f 127.0.0.1 sleep 8")
    shown = system.shell(
        "tmux send 'sudo -k true' Enter; sleep 3; tmux capture-pane -p; tmux kill-server; sleep 7"
    )[1]
    assert "[sudo] password for alice" in shown


def test_five_failures_need_the_password_and_never_trip_faillock(system, laptop):
    system.root(r"""
        cp /etc/pam.d/common-auth /common-auth.gaze
        sed -i 's/requisite.*pam_deny.so/[default=die] pam_faillock.so authfail/' /etc/pam.d/common-auth
    """)
    laptop.seat(impostor)
    for _ in range(5):
        assert system.shell("su alice -c true", GAZE)[0] == 1
    system.root("systemctl restart gazekey")
    assert " V" not in system.root("faillock --user alice").partition("Valid")[2]
    laptop.seat(genuine)
    status, shown = system.shell("su alice -c true", ("Password: ", "wrong\n"))
    assert (status, "failed too often" in shown, failures(system)) == (1, True, 5)
    assert " V" in system.root("faillock --user alice").partition("Valid")[2]
    assert system.shell(SUDO, ONLY_PASSWORD)[0] == 0
    assert system.shell(SUDO, GAZE)[0] == 0
    system.root("cp /common-auth.gaze /etc/pam.d/common-auth")


def test_a_second_caller_is_told_to_wait_and_costs_nothing(system):
    second = f"busctl call {ENGINE} Verify 's(uusss)(sdd)' alice 0 0 '' '' '' caller 300 170"
    _, shown = system.shell(
        f"(sleep 10; {second} >second) & sudo -k gazekey enroll --add --no-trial; wait; cat second",
        PASSWORD,
        ANY_KEY,
    )
    assert '"busy"' in shown
    assert failures(system) == 0


def test_gaze_cannot_approve_an_enrolment(system):
    status, shown = system.shell(f"sh -c '{POLKIT_AGENT}; exec gazekey delete look-2'", ONLY_PASSWORD)
    assert (status, "Enter for gaze" in shown) == (0, False)
    assert system.shell("gazekey delete --all --yes")[0] == 1
    assert "look-1" in system.root("gazekey list --user alice")


def test_another_user_can_do_nothing_to_alice(system):
    def as_bob(script):
        return system.root(f"setpriv --reuid bob --regid bob --clear-groups {script}", check=False)

    for words in ("enroll", "delete --all", "verify", "list", "watch stop"):
        assert "your own account" in as_bob(f"gazekey {words} --user alice")
    assert "your own account" in as_bob(f"busctl call {ENGINE} ServeDisplay 's(dd)' alice 300 170")
    assert "Permission denied" in as_bob("ls /var/lib/gazekey/users")
    assert "Access denied" in as_bob("timeout 2 busctl monitor")
    own = "busctl call org.freedesktop.DBus / org.freedesktop.DBus RequestName su org.gazekey.Engine1 0"
    assert "Access denied" in as_bob(own)
    status, shown = system.shell("su bob -c 'su -P alice -c true'", ONLY_PASSWORD, ("Password: ", "\n"))
    assert (status, "Enter for gaze" in shown, failures(system)) == (1, False, 0)


def test_a_root_service_is_refused_and_root_among_the_users_programs_is_not(system):
    assert "cannot tell for whom" in system.root("gazekey status --user alice", check=False)
    assert system.shell("systemd-run --user --pty --wait --quiet sudo -k gazekey status", PASSWORD)[0] == 0


def test_the_engine_may_lock_the_session(system):
    system.root("dbus-monitor --system \"type='signal',member='Lock'\" >/signals 2>&1 &")
    system.shell("timeout --foreground 3 gazekey watch")
    eventually(lambda: "Session; member=Lock" in system.root("cat /signals"))


def test_a_cold_engine_is_started_by_the_bus(system):
    system.root("systemctl stop gazekey")
    assert system.shell("gazekey status")[0] == 0


def test_second_factor_mode_spares_the_console(system, laptop):
    assert system.shell("sudo -k gazekey setup --second-factor", PASSWORD, ANY_KEY)[0] == 0
    assert "gaze besides the password" in system.root("gazekey setup --dry-run --user alice")
    assert system.shell("su alice -c true", ONLY_PASSWORD, GAZE)[0] == 0
    assert system.shell("su alice -c true", ("Password: ", "\n"))[0] == 1
    laptop.seat(impostor)
    for _ in range(2):
        assert system.shell("su alice -c true", ONLY_PASSWORD, GAZE)[0] == 1
    assert failures(system) == 2
    system.type(("", "exit\n"), ("login: ", "alice\n"), ONLY_PASSWORD)
    system.expect(r"\$ ")
    assert failures(system) == 0
    system.root("gazekey setup --undo")
    assert pam_is_untouched(system)
    laptop.seat(genuine)
    assert system.shell("sudo -k gazekey setup", ONLY_PASSWORD, ANY_KEY)[0] == 0


def test_the_unit_is_hardened(system):
    rating = re.search(
        r"level for gazekey.service: ([\d.]+)", system.root("systemd-analyze security gazekey")
    )[1]
    print("exposure", rating)
    assert float(rating) <= 2.0


def test_a_broken_python_leaves_the_password(system):
    system.root("mv /usr/lib/gazekey/lib /usr/lib/gazekey/lib.away")
    assert system.shell(SUDO, ONLY_PASSWORD)[0] == 0
    system.root("mv /usr/lib/gazekey/lib.away /usr/lib/gazekey/lib")


def test_an_offline_upgrade_succeeds_and_gaze_returns_with_the_models(system):
    said = system.root("rm /var/lib/gazekey/models/*sface*; dpkg -i /gazekey.deb")
    assert "tried again" in said
    assert "models fetch" in system.shell("gazekey status")[1]
    system.root("gazekey setup --upgrade --models-from /models; systemctl restart gazekey-upgrade")
    eventually(lambda: "upgrade-pending" not in system.root("ls /var/lib/gazekey"))
    assert system.shell("gazekey status")[0] == 0


def test_an_upgrade_keeps_the_template_and_a_purge_restores_pam(system):
    system.root("dpkg -i /gazekey.deb")
    assert system.shell(SUDO, GAZE)[0] == 0
    system.root("dpkg --purge gazekey; test ! -e /var/lib/gazekey; test ! -e /usr/lib/gazekey")
    assert pam_is_untouched(system)
    assert system.shell(SUDO, ONLY_PASSWORD)[0] == 0


def test_lintian_finds_no_error():
    result = subprocess.run(["lintian", "--fail-on", "error", package()], capture_output=True, text=True)
    assert result.returncode == 0, [line for line in result.stdout.splitlines() if line.startswith("E:")]
