"""One local user floods the real engine while another logs in."""

import os
import subprocess
import sys

from gazekey.store.notes import Notes, UserNotes
from gazekey_sim.sandbox import pam
from support import flood
from support.outside import counters, eventually, needs_root

BOB = 1
CALLS_A_SECOND = os.environ.get("GAZEKEY_FLOOD_RATE", "2000")


@needs_root
def test_a_flood_neither_blocks_a_login_nor_fills_the_disk(box):
    box.restart_engine(**{"users.bob": BOB})
    box.folder.chmod(0o711)
    # Or a refused try of her own would make this file.
    UserNotes(box.vault, box.folder / "state").write(box.alice, Notes())
    files, tries = sorted((box.folder / "state").iterdir()), []

    def logs_in():
        counters(box).record_password(box.alice)
        tries.append(pam.log_in(box.pam_folder, "alice"))
        return tries[-1].granted or box.engine.poll() is not None

    command = [sys.executable, flood.__file__, box.address, str(BOB), "bob", CALLS_A_SECOND]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as flooder:
        try:
            assert flooder.stdout.readline()
            eventually(logs_in, 180)  # a busy machine may send the first tries to the password
            assert (box.engine.poll(), flooder.poll()) == (None, None)
        finally:
            flooder.terminate()
        rate = int(flooder.stdout.read())
    lines = (box.folder / "engine.log").read_text().splitlines()
    print(f"{rate} calls a second; passed at try {len(tries)}; {len(lines)} lines logged")
    assert any("'bob'" in line for line in lines)
    assert any(line.startswith("match for 'alice'") for line in lines)
    assert len(lines) <= 40 + len(tries)
    assert sorted((box.folder / "state").iterdir()) == files
