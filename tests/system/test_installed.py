"""The package on a real system. These tests run in order, as one user's story."""

import re
import subprocess

import pytest

from gazekey_attacks.actors import impostor, replay
from gazekey_sim.actors import genuine
from gazekey_sim.sandbox.sandbox import Sandbox
from support.container import BUILD, Container
from support.outside import eventually

pytestmark = pytest.mark.system

GAZE = ("Enter for gaze: ", "\n")
PASSWORD = ("Enter for gaze: ", "secret\n")
ONLY_PASSWORD = (r"(?:\[sudo\] password for alice|Password): ", "secret\n")
CTRL_C = ("Enter for gaze: ", "\x03")
OWN_KEY = ("Press Enter and", "\n")
DOT = re.escape("\x1b[7m")
# pkexec's own text agent loses its cookie in this polkit, whatever PAM says.
POLKIT_AGENT = "setpriv --pdeathsig TERM pkttyagent --process $$ & sleep 1"
SUDO = "sudo -k true"
ENGINE = "org.gazekey.Engine1 /org/gazekey/Engine1 org.gazekey.Engine1"
# A PAM caller that is not root, as a screen locker is.
LOCKER = """
import ctypes as c
pam, misc, handle = c.CDLL("libpam.so.0"), c.CDLL("libpam_misc.so.0"), c.c_void_p()
pam.pam_start(b"locker", b"alice", (c.c_void_p * 2)(c.cast(misc.misc_conv, c.c_void_p)), c.byref(handle))
raise SystemExit(pam.pam_authenticate(handle, 0))
"""


@pytest.fixture(scope="module")
def laptop(enrolled_look):
    with Sandbox(look=enrolled_look) as box:
        (box.folder / "camera").chmod(0o666)
        yield box


@pytest.fixture(scope="module")
def system(laptop, models, tmp_path_factory):
    (package,) = BUILD.glob("gazekey_*.deb")
    mounts = {package: "/gazekey.deb", models: "/models", laptop.folder / "camera": "/camera"}
    with Container(tmp_path_factory.mktemp("system") / "root", laptop.monitor, mounts) as system:
        system.root(f"""
            useradd -m -s /bin/bash -G sudo alice; useradd -m -s /bin/bash bob
            printf 'alice:secret\\nbob:secret\\n' | chpasswd
            echo 127.0.0.1 $(hostname) >>/etc/hosts
            cp /etc/pam.d/common-auth /common-auth.before
            dpkg -i /gazekey.deb
            echo 'sensor_uid = 0' >/etc/gazekey/engine.toml
            echo '{LOCKER}' >/locker.py
            # A container has no virtual terminals, so its console is declared the seat's active one.
            echo XDG_SEAT=seat0 >/seat
            sed -i '1i session required pam_env.so envfile=/seat' /etc/pam.d/login
            mkdir /etc/systemd/system/gazekey.service.d /vt; echo pts/0 >/vt/active
            printf '[Service]\\nTemporaryFileSystem=/sys/class/tty\\n%s\\n' \\
                BindReadOnlyPaths=/vt:/sys/class/tty/tty0 \\
                >/etc/systemd/system/gazekey.service.d/console.conf
            systemctl daemon-reload
        """)
        laptop.rig.engine_uid = int(system.root("id -u gazekey"))
        system.type(("", "alice\n"), ONLY_PASSWORD)
        system.expect(r"\$ ")
        yield system


@pytest.fixture(autouse=True)
def _alice_is_there(laptop):
    laptop.seat(genuine)


def failures(system):
    return int(
        re.search(r'"failures": (\d)', system.root("gazekey status --user alice --json", check=False))[1]
    )


def pam_is_untouched(system):
    return not system.root("diff /common-auth.before /etc/pam.d/common-auth", check=False)


def test_setup_changes_pam_only_after_a_passed_trial(system, laptop):
    setup, key = "sudo -k gazekey setup --camera /camera --models-from /models", ("any key", " ")
    assert "FAIL" in system.shell("gazekey doctor")[1]
    assert system.shell("gazekey setup --dry-run")[0] == 0
    system.type(("", f'{setup}; echo "<<$?>>"\n'), ONLY_PASSWORD, key)
    system.expect("Enrolment was good")
    laptop.seat(impostor)
    system.type(key, key, key)
    assert system.expect(r"<<(\d+)>>")[1] == "1"
    assert (pam_is_untouched(system), failures(system)) == (True, 0)
    laptop.seat(genuine)
    assert system.shell(setup, ONLY_PASSWORD, key)[0] == 0
    assert system.shell("gazekey doctor")[0] == 0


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
        f"(sleep 10; {second} >second) & sudo -k gazekey enroll --add; wait; cat second",
        PASSWORD,
        ("any key", " "),
    )
    assert '"busy"' in shown
    assert failures(system) == 0


def test_gaze_cannot_approve_an_enrolment(system):
    status, shown = system.shell(f"sh -c '{POLKIT_AGENT}; exec gazekey delete look-2'", ONLY_PASSWORD)
    assert (status, "Enter for gaze" in shown) == (0, False)
    assert system.shell("gazekey delete --all")[0] == 1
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
    assert system.shell("sudo -k gazekey setup --second-factor", PASSWORD, ("any key", " "))[0] == 0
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
    assert system.shell("sudo -k gazekey setup", ONLY_PASSWORD, ("any key", " "))[0] == 0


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
    result = subprocess.run(
        ["lintian", "--fail-on", "error", *BUILD.glob("gazekey_*.deb")], capture_output=True, text=True
    )
    assert result.returncode == 0, [line for line in result.stdout.splitlines() if line.startswith("E:")]
