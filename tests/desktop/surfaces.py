"""The lock and login screens: how to start each, get to its prompt, and tell whether it has opened."""

import contextlib
import time

from desktop.machine import PASSWORD
from gazekey.common.stimulus import Area
from support.outside import eventually

EXTENSION = "dot@gazekey.org"
START_SECONDS = 60
WIGGLE = "mousemove 200 200 sleep 0.2 mousemove 220 220 sleep 0.2 mousemove 1023 575"


class Surface:
    manager = None  # the display manager's service
    cancel = "key Escape"

    def __init__(self, laptop):
        self.laptop, self.machine, self.screen = laptop, laptop.machine, laptop.screen
        self._signals = laptop.signals
        self.name = type(self).__name__

    @contextlib.contextmanager
    def running(self):
        with contextlib.ExitStack() as self.afterwards:
            self.afterwards.callback(self.stop)
            self.start()
            yield self

    def start(self):
        self._wait_for_drawer(lambda: self.machine.root(f"systemctl start {self.manager}"))

    def stop(self):
        self.machine.root(
            f"""
            systemctl stop {self.manager} screen || true
            for user in alice Debian-gdm sddm lightdm; do loginctl kill-user --signal KILL $user || true; done
            rm -f /run/screen/* /tmp/.X*-lock /tmp/.X11-unix/*
            """
        )
        eventually(lambda: not self.machine.root("loginctl list-users --no-legend"), START_SECONDS)

    def is_open(self):
        return bool(self.machine.sessions("alice"))

    def close(self):
        self._wait_for_drawer(self._log_out)

    def wake(self):
        """From the screen as it first appears to the prompt for alice's password."""

    def kill_drawer(self):
        self.machine.root("pkill -KILL -x gazekey-drawer")

    def type(self, text):
        self.screen.wait_until_still()
        return self.screen.send(f"key {' '.join(text)} Return")

    def ask_for_gaze(self):
        return self.type("")

    def type_after_refusal(self, text):
        self.type(text)

    def _log_out(self):
        eventually(lambda: self.machine.root("pgrep -u alice -x sleep", check=False))  # her session's program
        self.machine.root("pkill -u alice -x sleep")

    def _wait_for_drawer(self, action, may_be_black=False):
        self._signals.heard.clear()
        action()
        (served, *_) = eventually(lambda: self._signals.named("ServeScreen"), START_SECONDS)
        self.laptop.area = Area(*served.body[0])  # the simulated monitor is as large as the real one says
        self.screen.wait_until_still(may_be_black=may_be_black)

    def _start_x_server(self):
        self.machine.root("systemd-run --collect --unit screen /usr/local/bin/X :0")
        eventually(self.machine.path("/tmp/.X11-unix/X0").exists)


class LightDM(Surface):
    manager = "lightdm"


class Sddm(Surface):
    manager = "sddm"

    def wake(self):
        self.screen.send(WIGGLE)

    def type_after_refusal(self, text):
        """SDDM has answered the next module's prompt with nothing, and waits out its delay."""
        eventually(lambda: not self.machine.root("pgrep -f 'sddm-helper .* --user [a]lice'", check=False))
        self.type(text)


class SddmOnWayland(Sddm):
    def start(self):
        self._start_x_server()
        self.machine.root("cp /etc/sddm-on-wayland.conf /etc/sddm.conf.d")
        self.machine.root("mkdir -p /dev/dri")  # or it offers no Wayland session
        super().start()

    def stop(self):
        super().stop()
        self.machine.root("rm /etc/sddm.conf.d/sddm-on-wayland.conf")


class Gdm(Surface):
    manager, session, drawers_user = "gdm3", "empty", "Debian-gdm"

    def start(self):
        self._start_x_server()
        self.machine.root(f"""
            name=org.freedesktop.Accounts path=/org/freedesktop/Accounts
            busctl call $name $path $name FindUserByName s alice
            busctl call $name $path/User$(id -u alice) $name.User SetSession s {self.session}
        """)
        super().start()

    def wake(self):
        self._signals.heard.clear()
        self.screen.send("key Return")
        eventually(lambda: self._signals.named("Check"))

    def _log_out(self):
        """With no virtual terminal to leave, GDM has kept the old greeter."""
        super()._log_out()
        eventually(lambda: not self.is_open())
        self.machine.root("loginctl terminate-user Debian-gdm")

    def kill_drawer(self):
        """The drawer is part of the shell, which can only turn it off."""
        self.beside_shell(f"gnome-extensions disable {EXTENSION}")
        self.afterwards.callback(self.beside_shell, f"gnome-extensions enable {EXTENSION}")

    def beside_shell(self, command):
        user = self.drawers_user
        bus = f"DBUS_SESSION_BUS_ADDRESS=$(cat /run/user/$(id -u {user})/bus-address)"
        return self.machine.root(f"{bus} setpriv --reuid {user} --regid {user} --init-groups {command}")


class Locker:
    goes_black = False

    def is_open(self):
        (session,) = self.machine.sessions("alice")
        return self.machine.session_fact(session, "LockedHint") == "no"

    def close(self):
        self.machine.root("loginctl lock-sessions")
        eventually(lambda: not self.is_open())
        self.screen.wait_until_still(may_be_black=self.goes_black)


class Gnome(Locker, Gdm):
    session, drawers_user = "gnome", "alice"
    goes_black = True

    def start(self):
        super().start()
        self.wake()
        self._wait_for_drawer(lambda: self.type(PASSWORD))
        self.screen.send("key Escape")  # leaves the overview
        self.screen.wait_until_still()  # a key still on its way at the lock would open the prompt


class Plasma(Locker, Surface):
    manager = "sddm"  # which is not started
    cancel = "click 1"  # KWin gives the lock screen's keys to the locker alone

    def start(self):
        self._start_x_server()
        seat = "--uid alice -p PAMName=sddm-autologin -E XDG_SEAT=seat0 -E XDG_SESSION_TYPE=wayland"
        command = f"systemd-run --collect {seat} /usr/local/bin/plasma-session"
        self._wait_for_drawer(lambda: self.machine.root(command), may_be_black=True)

    def wake(self):
        self.screen.send(WIGGLE)

    def close(self):
        """KWin drops a request to lock while it is still unlocking."""
        eventually(lambda: not self.machine.root("pgrep -f '[k]screenlocker_greet'", check=False))
        self.screen.wait_until_still(may_be_black=True)
        super().close()

    def type_after_refusal(self, text):
        time.sleep(3)  # the locker takes no keys for that long
        self.wake()
        self.type(text)
