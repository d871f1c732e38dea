"""From the last release's package to this one. Each class is one user's story, in order."""

import re
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from gazekey.models.catalogue import SFACE
from gazekey_attacks.actors import impostor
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
    details,
    failures,
    installed,
    key_finding,
    package,
)
from support.outside import eventually
from support.released import released

pytestmark = pytest.mark.system

# Today's simulated people do not know the release's challenge, so its look is one that the release stored.
RELEASES_STORE = Path(__file__).parents[1] / "engine/store/format1"
# The rest of what the release's `setup` does, in the release's own code.
SETUP = """
from pathlib import Path
from gazekey.admission import Account, Limits
from gazekey.store.ledger import Ledger
from gazekey.store.vault import Vault
from gazekey.system import pam_profiles
ledger, alice = Ledger(Vault(Path("/var/lib/gazekey/users")), Limits()), Account("alice", 1000)
ledger.open(alice)
for _ in range(2):
    ledger.count_attempt(alice)
pam_profiles.enable(second_factor={second_factor})
"""
ENROL = "gazekey enroll"
FETCH = "sudo gazekey models fetch --to /var/lib/gazekey/models"
GIVE_UP = (r"\[sudo\] password for alice: ", "\x03")
MAKER = urlsplit(SFACE.maker_urls[0])
# The container has no network, so this stands in for SFace's maker on its loopback.
MAKERS_SITE = """
import http.server, ssl
server = http.server.HTTPServer(("127.0.0.1", 443), http.server.SimpleHTTPRequestHandler)
context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
context.load_cert_chain("/site/certificate", "/site/key")
server.socket = context.wrap_socket(server.socket, server_side=True)
server.serve_forever()
"""
# Neither a locker without root nor bob's password resets alice's failures.
PASSWORDS = "echo secret | python3 /locker.py && echo secret | su bob -c true"


@pytest.fixture(scope="module")
def site(models, tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    (folder / "serve.py").write_text(MAKERS_SITE)
    model = folder / Path(MAKER.path).relative_to("/")
    model.parent.mkdir(parents=True)
    model.write_bytes((models / SFACE.name).read_bytes())
    command = [
        "openssl",
        "req",
        "-x509",
        "-newkey",
        "rsa:2048",
        "-nodes",
        "-keyout",
        "key",
        "-out",
        "certificate",
    ]
    command += ["-subj", "/CN=test", "-addext", f"subjectAltName=DNS:{MAKER.hostname}"]
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    return folder


@pytest.fixture(scope="class")
def laptop(enrolled_look):
    with Sandbox(look=enrolled_look) as box:
        yield box


@pytest.fixture(scope="class")
def system(laptop, site, tmp_path_factory):
    old_package, old_models = released()
    mounts = {old_models: "/old-models", package(): "/new.deb", site: "/site", RELEASES_STORE: "/store"}
    with installed(laptop, tmp_path_factory.mktemp("system"), old_package, mounts) as system:
        yield system


@pytest.fixture(autouse=True)
def _alice_is_there(laptop):
    laptop.seat(genuine)


def set_up_release(system, *, second_factor):
    system.root(f"""
        gazekey models fetch --from /old-models --to /var/lib/gazekey/models
        cp -r /store /var/lib/gazekey/users
        echo 'camera = ["/camera"]' >>/etc/gazekey/engine.toml
        /usr/lib/gazekey/bin/python -I -c '{SETUP.format(second_factor=second_factor)}'
        systemctl enable --now gazekey
    """)
    if second_factor:
        system.root("usermod --append --groups gazekey-second-factor alice")


def go_online(system):
    system.root(f"""
        echo 127.0.0.1 {MAKER.hostname} >>/etc/hosts
        install -D -m 644 /site/certificate /usr/lib/ssl/cert.pem
        systemd-run --working-directory /site python3 serve.py
    """)
    eventually(lambda: "0100007F:01BB" in system.root("cat /proc/net/tcp"))


def retry_unit(system, name):
    return system.root(f"systemctl show --value --property {name} gazekey-upgrade").strip()


def is_pending(system):
    return "upgrade-pending" in system.root("ls /var/lib/gazekey")


def settings_and_pam(system):
    return system.root("cat /etc/gazekey/engine.toml /etc/pam.d/common-auth; id alice")


def counters(system):
    status = details(system)
    return status["failures"], status["password_due_at"]


def log_in_afresh(system):
    system.type(("", "exit\n"), ("login: ", "alice\n"), ONLY_PASSWORD)
    system.expect(r"\$ ")


def passwords_during(system, script):
    """Runs it as root while alice tries passwords without a pause. Returns its output, and their statuses."""
    system.root("rm -f /finished")
    loop = f"until test -e /finished; do ({PASSWORDS}) >/dev/null 2>&1; echo status=$?; done"
    with ThreadPoolExecutor() as threads:
        running = threads.submit(system.root, f"trap 'touch /finished' EXIT; {script}")
        shown = system.shell(loop, seconds=600)[1]
    return running.result(), re.findall(r"status=(\d+)", shown)


class TestGazeInPlaceOfThePasswordOffline:
    def test_the_release_offers_gaze(self, system):
        set_up_release(system, second_factor=False)
        assert system.shell("python3 /locker.py", PASSWORD)[0] == 0
        assert failures(system) == 2

    def test_the_password_works_throughout_and_the_counters_and_mode_survive(self, system):
        assert system.shell(PASSWORDS.replace("secret", "wrong"))[0] != 0
        before = settings_and_pam(system), counters(system)
        for script in ("dpkg --unpack /new.deb", "dpkg --configure gazekey"):
            said, statuses = passwords_during(system, script)
            print(said, len(statuses), "rounds of passwords")
            assert set(statuses) == {"0"}
            assert system.shell(PASSWORDS)[0] == 0
        assert (settings_and_pam(system), counters(system)) == before
        assert failures(system) == 2
        assert ENROL in said
        assert "tried again" in said
        assert re.search("Cannot download.*--models-from", said), "setup has no --from"

    def test_the_releases_key_is_sealed(self, system):
        assert "sealed to the TPM" in key_finding(system)
        assert int(system.root("stat -c %s /var/lib/gazekey/users/key")) > 32

    def test_nothing_of_the_release_is_left(self, system):
        assert not re.search("dlib|resnet", system.root("ls /var/lib/gazekey/models"))
        made = "'__pycache__|gazekey-drawer'"
        left = f"dpkg -L gazekey >/owned; find /usr/lib/gazekey | grep -Ev {made} | grep -vxFf /owned || true"
        assert system.root(left) == ""

    def test_the_engine_runs_without_sface_and_says_how_to_fetch_it(self, system):
        assert system.root("systemctl is-active gazekey") == "active\n"
        status, shown = system.shell("gazekey status")
        assert (status, FETCH in shown, ENROL in shown) == (1, True, True), shown
        status, shown = system.shell(ENROL, ANY_KEY)
        assert (status, FETCH in shown) == (1, True), shown

    def test_sudo_says_to_enrol_and_takes_the_password(self, system):
        status, shown = system.shell(SUDO, ONLY_PASSWORD)
        assert (status, ENROL in shown, "Enter for gaze" in shown) == (0, True, False), shown

    def test_the_retry_unit_starts_at_boot_and_fetches_sface_once_online(self, system):
        eventually(lambda: retry_unit(system, "SubState") == "auto-restart")
        assert (retry_unit(system, "RestartUSec"), is_pending(system)) == ("2min", True)
        engine = system.root("systemctl show --property MainPID gazekey")
        system.root("""
            systemctl stop gazekey-upgrade
            mkdir /etc/systemd/system/gazekey-upgrade.service.d
            printf '[Service]\\nRestartSec=3s\\n' >/etc/systemd/system/gazekey-upgrade.service.d/sooner.conf
            systemctl daemon-reload
            systemctl start multi-user.target
        """)
        eventually(lambda: retry_unit(system, "SubState") == "auto-restart")
        go_online(system)
        eventually(lambda: not is_pending(system), 90)
        eventually(lambda: retry_unit(system, "SubState") == "dead")
        assert "models" not in details(system)
        assert system.root("systemctl show --property MainPID gazekey") == engine

    def test_the_old_look_is_listed_and_never_grants(self, system):
        assert re.search(f"(?s)plain .*{ENROL}.*glasses .*{ENROL}", system.shell("gazekey list")[1])
        for command, dialogue in (("gazekey verify", []), ("su alice -c true", [("Password: ", "\n")])):
            status, shown = system.shell(command, *dialogue)
            assert (status, ENROL in shown, re.search(DOT, shown)) == (1, True, None), shown

    def test_a_new_look_grants_and_the_old_one_can_be_deleted(self, system):
        assert system.shell(f"sudo -k {ENROL} --add --no-trial", ONLY_PASSWORD, ANY_KEY)[0] == 0
        assert system.shell(SUDO, GAZE)[0] == 0
        for look in ("plain", "glasses"):
            assert system.shell(f"sh -c '{POLKIT_AGENT}; exec gazekey delete {look}'", ONLY_PASSWORD)[0] == 0
        assert system.root("gazekey list --user alice | cut -d' ' -f1") == "look-1\n"
        assert system.shell("gazekey doctor")[0] == 0


class TestSecondFactorOnline:
    def test_the_release_asks_for_both(self, system):
        set_up_release(system, second_factor=True)
        assert "pam_gazekey.so second_factor" in settings_and_pam(system)

    def test_the_console_takes_the_password_throughout_and_the_mode_survives(self, system):
        before = settings_and_pam(system)
        go_online(system)
        system.root("dpkg --unpack /new.deb")
        log_in_afresh(system)
        said = system.root("dpkg --configure gazekey")
        log_in_afresh(system)
        assert (ENROL in said, "tried again" in said, is_pending(system)) == (True, False, False), said
        assert settings_and_pam(system) == before
        assert "gaze besides the password" in system.root("gazekey setup --dry-run --user alice")

    def test_neither_the_console_nor_a_wrong_password_allows_an_enrolment(self, system):
        assert system.shell("su alice -c true", ("Password: ", "wrong\n"))[0] == 1
        status, shown = system.shell(ENROL, ANY_KEY)
        assert (status, "needs your password" in shown) == (1, True), shown

    def test_sudo_refuses_and_its_password_allows_one_enrolment(self, system):
        status, shown = system.shell("sudo -k touch /granted", ONLY_PASSWORD, GIVE_UP)
        assert (status != 0, ENROL in shown, re.search(DOT, shown)) == (True, True, None), shown
        system.root("test ! -e /granted")
        assert system.shell(f"{ENROL} --no-trial", ANY_KEY)[0] == 0
        status, shown = system.shell(ENROL, ANY_KEY)
        assert (status, "needs your password" in shown) == (1, True), shown

    def test_then_it_takes_the_password_and_gaze_and_neither_alone(self, system, laptop):
        assert system.shell(SUDO, ONLY_PASSWORD, GAZE)[0] == 0
        assert system.shell("su alice -c true", ("Password: ", "\n"))[0] == 1
        laptop.seat(impostor)
        assert system.shell("su alice -c true", ONLY_PASSWORD, GAZE)[0] == 1

    def test_after_a_cleared_tpm_the_password_allows_one_enrolment_and_a_reset_keeps_it(self, system):
        system.root("clear-tpm; systemctl restart gazekey")
        assert "gazekey key reset" in key_finding(system)
        log_in_afresh(system)
        status, shown = system.shell(SUDO, ONLY_PASSWORD, GIVE_UP)
        assert (status != 0, "allows one enrolment" in shown) == (True, True), shown
        status, shown = system.shell(f"{ENROL} --no-trial", ANY_KEY)
        assert (status, "only until a reboot" in shown) == (0, True), shown
        assert system.shell("sudo -k gazekey key reset --yes", ONLY_PASSWORD, GAZE)[0] == 0
        assert "sealed to the TPM" in key_finding(system)
        assert system.shell(SUDO, ONLY_PASSWORD, GAZE)[0] == 0
