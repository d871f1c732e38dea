"""A container with the package installed, and alice logged in at its console."""

import contextlib
import json
import re

from support.container import BUILD, Container
from support.tpm import plug_in, swtpm

GAZE = ("Enter for gaze: ", "\n")
PASSWORD = ("Enter for gaze: ", "secret\n")
ONLY_PASSWORD = (r"(?:\[sudo\] password for alice|Password): ", "secret\n")
ANY_KEY = ("any key", " ")
DOT = re.escape("\x1b[7m")
# pkexec's own text agent loses its cookie in this polkit, whatever PAM says.
POLKIT_AGENT = "setpriv --pdeathsig TERM pkttyagent --process $$ & sleep 1"
SUDO = "sudo -k true"
# A PAM caller that is not root, as a screen locker is.
LOCKER = """
import ctypes as c
pam, misc, handle = c.CDLL("libpam.so.0"), c.CDLL("libpam_misc.so.0"), c.c_void_p()
pam.pam_start(b"locker", b"alice", (c.c_void_p * 2)(c.cast(misc.misc_conv, c.c_void_p)), c.byref(handle))
raise SystemExit(pam.pam_authenticate(handle, 0))
"""


def package():
    (built,) = BUILD.glob("gazekey_*.deb")
    return built


@contextlib.contextmanager
def installed(laptop, folder, package, mounts):
    """The container's console and /camera are the `laptop`'s. It has a TPM of its own."""
    (laptop.folder / "camera").chmod(0o666)
    mounts = {package: "/gazekey.deb", laptop.folder / "camera": "/camera", folder / "tpm": "/tpm", **mounts}
    with swtpm(folder / "tpm") as tpm, Container(folder / "root", laptop.monitor, mounts) as system:
        plug_in(system, tpm)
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


def details(system):
    """Of alice's status."""
    return json.loads(system.root("gazekey status --user alice --json", check=False))


def failures(system):
    return details(system)["failures"]


def key_finding(system):
    findings = json.loads(system.root("gazekey doctor --user alice --json", check=False))["findings"]
    return next(f"{each['message']} {each['fix']}" for each in findings if each["link"] == "key")
