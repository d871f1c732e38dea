import json
import os
import subprocess
import sys
from types import SimpleNamespace

import pytest

from gazekey.auth.admission import Requester
from gazekey.common.errors import RefusedError
from gazekey.daemon.recorded_attempts import recorded_attempt
from gazekey_attacks.actors import impostor
from support.outside import owners_tries


def gazekey(*arguments, box=None, typed=""):
    command = [sys.executable, "-m", "gazekey", *map(str, arguments)]
    environment = {**os.environ, **(box.environment if box else {})}
    return subprocess.run(command, env=environment, input=typed, capture_output=True, text=True)


@pytest.mark.slow
def test_recorded_attempts_are_judged_alike_again(box, tmp_path):
    folder = tmp_path / "attempts"
    told = []
    for _ in owners_tries():
        printed = gazekey("verify", "--record", folder, "--json", box=box, typed="y\n").stdout
        told.append(json.loads(printed.strip(" y\n")))
        if told[-1]["status"] == "match":
            break
    box.seat(impostor)
    told.append(json.loads(gazekey("verify", "--record", folder, "--agree", "--json", box=box).stdout))
    assert [each["status"] for each in told[-2:]] == ["match", "no-match"]
    assert {file.stat().st_mode & 0o777 for file in folder.iterdir()} == {0o600}
    assert not list((box.folder / "state").glob("*.zip"))

    again = json.loads(gazekey("evaluate", "attempts", folder, "--json").stdout)
    assert [(each["message"], each["seconds"]) for each in again["files"]] == [
        (each["message"], each["seconds"]) for each in told
    ]
    assert (again["attempts"], again["accepted"]) == (len(told), 1)
    assert again["files"][-2]["measures"]["relief_deg"] > 3


@pytest.mark.parametrize("typed", ["", "\n", "n\n"])
def test_nothing_is_recorded_without_a_yes(tmp_path, typed):
    result = gazekey("verify", "--record", tmp_path / "attempts", typed=typed)
    assert (result.returncode, list(tmp_path.iterdir())) == (1, [])
    assert "agree?" in result.stderr


def test_only_root_may_record(tmp_path):
    call = SimpleNamespace(caller=Requester(os.geteuid() + 1000, 1))
    with pytest.raises(RefusedError, match="root"), recorded_attempt(call, tmp_path):
        pass
    assert not list(tmp_path.iterdir())
