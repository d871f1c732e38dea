"""Kills writers of the store, and checks what they leave: python -m faults.writer FOLDER KILLS.

It is a process of its own because it forks, which is far cheaper than starting each writer afresh.
"""

import itertools
import json
import os
import random
import signal
import sys
import time
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np

from gazekey.auth.admission import Account, Limits
from gazekey.common.files import DRAFT
from gazekey.store.counters import AttemptCounters
from gazekey.store.templates import Templates
from gazekey.store.vault import Vault
from support.eyes import LOOK

ALICE = Account("alice", 1000)


class Store:
    """Each of its three files holds one number, which a step raises by one."""

    def __init__(self, folder):
        vault = Vault(folder)
        self.templates, self.ledger = Templates(vault), AttemptCounters(vault, Limits(max_failures=10**9))

    def step(self, kind, number):
        if kind == "enrolment":
            look = replace(LOOK, embeddings=np.full((5, 128), float(number)))
            self.templates.write(ALICE, dict.fromkeys("abcde", look))
        elif kind == "adaptation":
            self.templates.update_eyes(ALICE, {"profile": np.full(20_000, number)})
        else:
            self.ledger.count_attempt(ALICE)

    def numbers(self):
        """Unpacking fails if a file mixes two states."""
        (enrolment,) = np.unique([look.embeddings for look in self.templates.read(ALICE).values()])
        (adaptation,) = np.unique(self.templates.read_eyes(ALICE)["profile"])
        counter = self.ledger.require_attempt_left(ALICE).failures
        return {"enrolment": int(enrolment), "adaptation": int(adaptation), "counter": counter}


def steps_before_kill(store, kind, number, delay):
    reports, report = os.pipe()
    if not (writer := os.fork()):
        try:
            for each in itertools.count(number + 1):
                store.step(kind, each)
                os.write(report, b".")  # where the engine would draw the dot, or say "saved"
        finally:
            os._exit(1)
    os.close(report)
    with os.fdopen(reports, "rb") as done:
        first = done.read(1)
        time.sleep(delay)
        os.kill(writer, signal.SIGKILL)
        assert os.waitstatus_to_exitcode(os.waitpid(writer, 0)[1]) == -signal.SIGKILL
        return len(first + done.read())


def main(folder, kills):
    chance, store, seen = random.Random(0), Store(folder), Counter()
    store.ledger.open(ALICE)
    store.templates.write_eyes(ALICE, {"profile": np.zeros(1)})
    store.step("enrolment", 0)
    files = sorted(folder.iterdir())
    for kind in itertools.islice(itertools.cycle(store.numbers()), kills):
        before = store.numbers()
        reported = before[kind] + steps_before_kill(store, kind, before[kind], chance.uniform(0, 0.005))
        seen["left a draft"] += any(folder.glob(f"{DRAFT}*"))
        store = Store(folder)  # as the engine starts again
        after = store.numbers()
        assert after in ({**before, kind: reported}, {**before, kind: reported + 1}), (kind, before, after)
        assert sorted(folder.iterdir()) == files
        seen["new state" if after[kind] > reported else "old state"] += 1
    print(json.dumps(seen))


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]))
