import subprocess
import sys
from pathlib import Path

import pytest

LOG_IN = """
import os, pathlib, sys
from gazekey_sim.sandbox.pam import log_in
folder = pathlib.Path(os.environ["GAZEKEY_PAM_CONFDIR"])
print(folder)
sys.exit(log_in(folder, "alice").code)
"""


def sandbox(*words):
    command = [sys.executable, "-m", "gazekey", "sandbox", *words]
    return subprocess.run(
        command, stdin=subprocess.DEVNULL, capture_output=True, text=True, start_new_session=True
    )


@pytest.mark.slow
def test_it_needs_no_terminal_exits_as_its_command_and_leaves_nothing(models):
    result = sandbox("--actor", "replay", "--seed", "3", "--", sys.executable, "-c", LOG_IN)
    assert (result.returncode, result.stderr) == (7, "")
    assert not Path(result.stdout.strip()).parent.exists()


def test_an_unknown_actor_is_bad_input():
    result = sandbox("--actor", "ghost", "--", "true")
    assert result.returncode == 2
    assert "impostor" in result.stderr
