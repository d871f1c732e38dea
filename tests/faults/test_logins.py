"""Logins through the real shim, each with a seeded fault. GAZEKEY_FAULTS says how many."""

import contextlib
import math
import os
import random
from collections import Counter

import psutil

from faults.caller import Caller
from faults.injection import CONTROL, FATAL, SURVIVABLE, no_fault
from faults.trial import Trial
from gazekey_sim.actors import genuine
from gazekey_sim.sandbox.sandbox import Sandbox
from support.outside import call, eventually

TRIALS = int(os.environ.get("GAZEKEY_FAULTS", len(FATAL) + len(SURVIVABLE)))
SEED = int(os.environ.get("GAZEKEY_FAULT_SEED", 0))
WARM_UP, MAX_GROWTH_MB = 50, 8


class Campaign(contextlib.ExitStack):
    def __init__(self, look):
        super().__init__()
        self._look, self._sandbox = look, self.enter_context(contextlib.ExitStack())
        self.chance, self.caller = random.Random(SEED), self.enter_context(Caller())
        self.rebuild()
        self.image = self.box.seat(genuine).camera.read(math.inf).image

    def rebuild(self):
        self._sandbox.close()
        self.box = self._sandbox.enter_context(Sandbox(look=self._look))

    def faults(self):
        """Each kind comes once, and the control. The last engine lives long, so that a leak can show."""
        drawn = max(TRIALS - len(FATAL) - len(SURVIVABLE), 0)
        yield from FATAL
        for kinds, count in ((FATAL | SURVIVABLE, drawn // 2), (SURVIVABLE, drawn - drawn // 2)):
            weights = kinds | CONTROL
            yield from self.chance.choices(list(weights), weights.values(), k=count)
        yield from SURVIVABLE
        yield no_fault

    def processes(self):
        """Once the engine has dealt with all that came before."""
        call(self.box, "List", "alice")
        return {"engine": psutil.Process(self.box.engine.pid), "caller": psutil.Process(self.caller.pid)}


def test_no_fault_grants_hangs_leaks_or_takes_the_password(enrolled_look):
    seen, longest, memory = Counter(), (0, 0), {}
    with Campaign(enrolled_look) as campaign:
        descriptors = {name: process.num_fds() for name, process in campaign.processes().items()}
        for number, fault in enumerate(campaign.faults()):
            with Trial(campaign, fault) as trial:
                try:
                    facts, seconds = trial.run()
                except Exception as error:
                    error.add_note(f"Trial {number}: {fault.__name__} at {trial.moment}")
                    raise
            seen.update([fault.__name__, *(fact for fact, true in facts.items() if true)])
            longest = tuple(map(max, longest, seconds))
            for name, process in campaign.processes().items():
                eventually(lambda: process.num_fds() <= descriptors[name])  # noqa: B023
                memory.setdefault((name, process.pid), []).append(process.memory_info().rss / 2**20)
            assert not psutil.Process(campaign.caller.pid).children()
            kinds = {path.name.rpartition(".")[2] for path in (campaign.box.folder / "state").iterdir()}
    assert kinds - {"notes"} == {"key", "template", "ledger"}
    print(f"\n{dict(seen)}\nLongest: {longest[0]:.1f} s for gaze, {longest[1]:.1f} s for the password.")
    for (name, _), sizes in memory.items():
        if len(sizes) > 4 * WARM_UP:
            print(f"{name}: {sizes[WARM_UP]:.1f} to {sizes[-1]:.1f} MB in {len(sizes)} trials")
            assert sizes[-1] - sizes[WARM_UP] < MAX_GROWTH_MB
    assert seen["drew"], "no attempt got as far as the dot"
    assert seen["granted"], "alice herself never passed, so the refusals show nothing"
