"""The package's upgrade: its script, with stand-ins for the system's tools, and the step that it runs."""

import os
import subprocess
from pathlib import Path

import pytest

from gazekey.common.errors import GazekeyError
from gazekey.models import catalogue
from gazekey.models.download import Downloads
from gazekey.setup.upgrade import RETIRED_MODELS, upgrade_models

PACKAGING = Path(__file__).parents[3] / "packaging"
UNIT = PACKAGING / "files/usr/lib/systemd/system/multi-user.target.wants/gazekey-upgrade.service"


@pytest.fixture(autouse=True)
def _offline(monkeypatch):
    def get(self, model):
        raise GazekeyError(f"Cannot download {model.name}")

    monkeypatch.setattr(Downloads, "get", get)


def test_nothing_is_fetched_where_nothing_was(tmp_path):
    upgrade_models(tmp_path / "models")
    assert not (tmp_path / "models").exists()


def test_the_old_face_model_goes_and_the_new_one_comes(tmp_path, models):
    for model in (catalogue.DETECTOR, catalogue.MESH, catalogue.IRIS):
        (tmp_path / model.name).symlink_to(models / model.name)
    for name in RETIRED_MODELS:
        (tmp_path / name).touch()
    with pytest.raises(GazekeyError, match=catalogue.SFACE.name):
        upgrade_models(tmp_path)
    assert len(list(tmp_path.iterdir())) == 3
    upgrade_models(tmp_path, models)
    assert catalogue.read_embedder(tmp_path)


@pytest.mark.parametrize(
    ("before", "online"), [("", True), ("0.3.0", True), ("0.3.0", False), ("0.4.0", True)]
)
def test_the_script_never_fails_says_to_enrol_and_tries_again_if_offline(tmp_path, before, online):
    script = (PACKAGING / "debian/postinst").read_text()
    for folder in (
        "/usr/lib/gazekey/bin",
        "/usr/libexec/gazekey",
        "/usr/bin",
        "/run/systemd/system",
        "/var/lib",
    ):
        script = script.replace(f" {folder}", f" {tmp_path}{folder}").replace(
            f"={folder}", f"={tmp_path}{folder}"
        )
        Path(f"{tmp_path}{folder}").mkdir(parents=True)
    tools, log = tmp_path / "usr/bin", tmp_path / "log"
    for name in ("gazekey", "systemctl", "systemd-sysusers", "pam-auth-update", "deb-systemd-invoke"):
        (tools / name).write_text(
            f'#!/bin/sh\necho {name} "$@" >>{log}\nexit {int(name == "gazekey" and not online)}\n'
        )
        (tools / name).chmod(0o700)
    (tmp_path / "usr/libexec/gazekey/refresh").symlink_to("/bin/true")
    environment = {"PATH": f"{tools}:{os.defpath}"}
    command = ["sh", "-c", script, "postinst", "configure", before]
    said = subprocess.run(command, env=environment, check=True, capture_output=True, text=True).stderr
    pending = "/var/lib/gazekey/upgrade-pending"
    assert ("gazekey setup --upgrade" in log.read_text()) == bool(before)
    assert ("gazekey enroll" in said) == (before == "0.3.0")
    assert (
        ("restart gazekey-upgrade" in log.read_text())
        == Path(f"{tmp_path}{pending}").exists()
        == (not online)
    )
    assert f"ConditionPathExists={pending}\n" in UNIT.read_text()
