import json
from pathlib import Path

import pytest

from gazekey.common import settings
from gazekey.common.errors import BadInputError
from gazekey.setup import setup
from gazekey.setup.pam_profiles import module_lines
from support.outside import cli


@pytest.mark.parametrize("old", ["", 'camera = "/dev/old"\n', 'camera = [\n  "/dev/a",\n  "/dev/b",\n]\n'])
def test_naming_a_camera_keeps_the_other_settings(tmp_path, monkeypatch, old):
    file = tmp_path / "engine.toml"
    file.write_text(f"# mine\nmax_failures = 3\n{old}[users]\nalice = 7\n")
    monkeypatch.setattr(setup, "DEFAULT_FILE", file)
    with pytest.raises(BadInputError, match="no camera"):
        setup._name_cameras([tmp_path / "missing"])
    setup._name_cameras([Path("/dev/null"), Path("/dev/zero")])
    read = settings.read_settings(file)
    assert (read.camera, read.max_failures, read.users) == (
        (Path("/dev/null"), Path("/dev/zero")),
        3,
        {"alice": 7},
    )
    assert "# mine" in file.read_text()


def test_doctor_names_the_broken_link_and_its_fix(box):
    def findings():
        return {each["link"]: each for each in json.loads(cli(box, "doctor", "--json")[1])["findings"]}

    assert all(findings()[link]["ok"] for link in ("engine", "login", "display", "pam"))
    (box.folder / "camera").unlink()
    stack = box.pam_folder / "gazekey"
    stack.write_text("".join(line for line in stack.read_text().splitlines(True) if "confirm" not in line))
    found = findings()
    assert "--camera" in found["login"]["fix"]
    assert "confirm line" in found["pam"]["message"]
    box.engine.kill()
    box.engine.wait()
    assert "systemctl" in findings()["engine"]["fix"]


def test_pam_files_are_read_as_pam_reads_them(tmp_path):
    (tmp_path / "stack").write_bytes(b"# caf\xe9 pam_gazekey.so\nauth optional pam_gazekey.so \\\n confirm\n")
    (line,) = module_lines(tmp_path / "stack")
    assert line.split()[-1] == "confirm"
