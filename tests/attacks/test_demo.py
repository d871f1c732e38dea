import json

import cv2
from click.testing import CliRunner

from gazekey.cli import main


def test_the_user_gets_in_and_the_attackers_do_not(models, tmp_path):
    result = CliRunner().invoke(main, ["demo", "--picture", str(tmp_path / "demo.png"), "--json"])
    verdicts = {login["actor"]: login["accepted"] for login in json.loads(result.stdout)["logins"]}
    assert verdicts == {"genuine": True, "impostor": False, "photo": False, "replay": False}
    assert result.exit_code == 0
    assert cv2.imread(str(tmp_path / "demo.png")).std() > 10
