import json
import subprocess
import sys
from pathlib import Path

KILLS = 200


def test_a_killed_writer_leaves_the_old_or_the_new_state_and_nothing_else(tmp_path):
    command = [sys.executable, "-m", "faults.writer", tmp_path, str(KILLS)]
    writer = subprocess.run(command, cwd=Path(__file__).parents[1], stdout=subprocess.PIPE, check=True)
    print(seen := json.loads(writer.stdout))
    assert seen["old state"] + seen.get("new state", 0) == KILLS
    assert seen["left a draft"], "no kill fell inside a write"
