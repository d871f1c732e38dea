"""`setup` and `doctor` on lock and login screens, in a private root with stand-ins for their programs."""

import json
import os
import pwd
import sys

import pytest

from gazekey.setup.screens.greeters import HOOK
from gazekey.setup.screens.installed import InstalledScreens
from support.outside import needs_root

ME = pwd.getpwuid(os.geteuid())
GSETTINGS = f"""exec {sys.executable} -IS -c '
import json, sys
store, verb, _, key, *value = sys.argv[1:]
values = json.load(open(store))
print(values.get(key, "@as []")) if verb == "get" else json.dump(values | {{key: value[0]}}, open(store, "w"))
' "$0.json" "$@"
"""
SDDM_DEFAULTS = (
    "printf '[Wayland]\\nCompositorCommand=weston --shell=kiosk\\n[X11]\\nDisplayCommand=/Xsetup\\n'"
)


class Machine:
    def __init__(self, root):
        self.root = root

    def file(self, name, text=""):
        (path := self.root / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        return path

    def program(self, name, script=""):
        self.file(name, f"#!/bin/sh\n{script}\n").chmod(0o755)

    def screens(self, user=ME.pw_name):
        return InstalledScreens(user, self.root)

    def faults(self):
        return {screen.name: fault and " ".join(fault) for screen, fault in self.screens().faults()}

    def contents(self):
        return {path: path.read_bytes() for path in self.root.rglob("*") if path.is_file()}

    def gnome(self, **settings):
        self.program("usr/bin/gnome-shell", "echo GNOME Shell 48.7")
        self.program("usr/bin/gsettings", GSETTINGS)
        self.file(
            "usr/share/gnome-shell/extensions/dot@gazekey.org/metadata.json", '{"shell-version": ["48"]}'
        )
        values = {key.replace("_", "-"): value for key, value in settings.items()}
        return self.file("usr/bin/gsettings.json", json.dumps(values))


@pytest.fixture
def machine(tmp_path):
    return Machine(tmp_path)


def test_undo_leaves_every_file_as_it_was(machine):
    machine.gnome(enabled_extensions="['dash@example.org']")
    machine.program("usr/share/gdm/generate-config")
    machine.file("usr/share/gdm/dconf/00-upstream")
    machine.program("usr/bin/sddm", SDDM_DEFAULTS)
    machine.program("usr/sbin/lightdm")
    machine.file("etc/lightdm/lightdm.conf")
    machine.program("usr/bin/Hyprland", "echo Hyprland 0.51.1 built from branch")
    machine.file(f"{ME.pw_dir[1:]}/.config/hypr/hyprland.conf", "monitor = , preferred, auto, 1\n")
    before = machine.contents()
    assert all(machine.faults().values())
    machine.screens().turn_on()
    once = machine.contents()
    assert machine.faults() == dict.fromkeys(["GNOME", "Hyprland", "GDM", "SDDM", "LightDM"])
    machine.screens().turn_on()
    assert machine.contents() == once
    assert machine.screens().turn_off() == ["Done."]
    assert machine.contents() == before


def test_doctor_notices_each_way_in_which_the_extension_is_off(machine):
    on = "['dot@gazekey.org']"
    for settings, fix in (
        ({}, "gnome-extensions enable"),
        ({"enabled_extensions": on, "disabled_extensions": on}, "gnome-extensions enable"),
        ({"enabled_extensions": on, "disable_user_extensions": "true"}, "disable-user-extensions false"),
    ):
        machine.gnome(**settings)
        assert fix in machine.faults()["GNOME"]
    machine.gnome(enabled_extensions=on)
    machine.program("usr/bin/gnome-shell", "echo GNOME Shell 51.beta")
    assert "is for GNOME 48, and this is 51" in machine.faults()["GNOME"]
    assert "GNOME keeps the password" in machine.screens().turn_on()[0]


def test_gdm_keeps_the_extensions_that_it_had(machine):
    machine.gnome()
    machine.program("usr/share/gdm/generate-config", 'touch "$0.ran"')
    ours = machine.file("usr/share/gdm/dconf/90-site", "[org/gnome/shell]\nenabled-extensions=['a@b']\n")
    machine.screens().turn_on()
    assert "enabled-extensions=['a@b', 'dot@gazekey.org']\n" in ours.with_name("95-gazekey").read_text()
    assert (machine.root / "usr/share/gdm/generate-config.ran").exists()


def test_sddm_goes_on_to_its_own_commands(machine):
    machine.program("usr/bin/sddm", SDDM_DEFAULTS)
    theirs = machine.file(
        "etc/sddm.conf.d/10.conf", "\ufeff[Wayland]\r\n  CompositorCommand = kwin --drm\r\n"
    )
    machine.screens().turn_on()
    assert theirs.with_name("zz-gazekey.conf").read_text().splitlines()[1:] == [
        "[X11]",
        f"DisplayCommand={HOOK} /Xsetup",
        "[Wayland]",
        f"CompositorCommand={HOOK} kwin --drm",
    ]
    machine.file("etc/sddm.conf", "[X11]\nDisplayCommand=/mine\n")
    assert f"DisplayCommand={HOOK} /mine" in machine.faults()["SDDM"]
    theirs.unlink()
    assert "gazekey setup" in machine.faults()["SDDM"]


def test_lightdm_goes_on_to_the_script_that_it_had(machine):
    machine.program("usr/sbin/lightdm")
    main = machine.file(
        "etc/lightdm/lightdm.conf", "[Seat:*]\n#display-setup-script=\ndisplay-setup-script=/r 1\n"
    )
    machine.screens().turn_on()
    written = (main.parent / "lightdm.conf.d/zz-gazekey.conf").read_text()
    assert written.endswith(f"[Seat:seat0]\ndisplay-setup-script={HOOK} /r 1\n")


def test_trouble_with_one_screen_is_told_and_stops_no_other(machine):
    machine.program("usr/bin/sddm", "echo broken >&2; exit 1")
    machine.program("usr/sbin/lightdm")
    machine.file("etc/lightdm/lightdm.conf")
    machine.program("usr/bin/kwin_wayland")
    machine.program("usr/bin/sway")
    sddm, lightdm, plasma, sway = machine.screens().turn_on()
    assert ("broken" in sddm, "shows the dot" in lightdm) == (True, True)
    assert ("Reinstall" in plasma, "keeps the password" in sway) == (True, True)


@pytest.mark.parametrize(("version", "rule"), [("0.52.1", "abovelock true"), ("0.53.0", "above_lock 2")])
def test_hyprland_gets_the_rule_of_its_version_through_a_link(machine, version, rule):
    machine.program("usr/bin/Hyprland", f"echo Hyprland {version} built")
    real, link = (
        machine.file("dotfiles/hypr", "a = 1"),
        machine.file(f"{ME.pw_dir[1:]}/.config/hypr/hyprland.conf"),
    )
    link.unlink()
    link.symlink_to(real)
    machine.screens().turn_on()
    assert (link.is_symlink(), real.read_text()[:7], rule in real.read_text()) == (True, "a = 1\n#", True)


@needs_root
def test_root_does_not_write_through_a_users_link(machine):
    nobody = pwd.getpwnam("nobody")
    machine.program("usr/bin/Hyprland")
    ours = "# gazekey: `gazekey setup --undo` removes these lines\n# gazekey: end\n"
    roots, link = (
        machine.file("etc/secret", ours),
        machine.file(f"{nobody.pw_dir[1:]}/.config/hypr/hyprland.conf"),
    )
    link.unlink()
    link.symlink_to(roots)
    machine.screens("nobody").turn_off()
    assert (roots.read_text(), os.geteuid()) == (ours, 0)
