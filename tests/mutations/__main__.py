"""Breaks the grant path in one place at a time, and lists the breaks that no test notices.

Takes pytest's arguments. MUTATE holds a pattern for the `file:line description` of the mutants to try.
"""

import gc
import multiprocessing
import os
import re
import signal
import sys
import time
import tomllib
import types
from pathlib import Path

import coverage
import hypothesis
import pytest
from _pytest.runner import runtestprotocol

from mutations.changes import mutants

HANG_SECONDS = 5  # of CPU, in one test
EQUIVALENT = Path(__file__).with_name("equivalent.txt").read_text().splitlines()


def passes(item):
    return not any(report.failed for report in runtestprotocol(item, log=False))


def codes_in(code):
    for each in code.co_consts:
        if isinstance(each, types.CodeType):
            yield each
            yield from codes_in(each)


def killer(build, functions, items):
    """The first test that fails, or None. They run in a child, whose functions get the changed code."""
    running = multiprocessing.RawValue("i", -1)
    if child := os.fork():
        return items[running.value] if os.waitpid(child, 0)[1] else None
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # NumPy's complaints
    os.dup2(1, 2)
    codes = {(each.co_qualname, each.co_firstlineno): each for each in codes_in(build())}
    for function in functions:
        function.__code__ = codes[function.__code__.co_qualname, function.__code__.co_firstlineno]
    for running.value, item in enumerate(items):
        signal.setitimer(signal.ITIMER_PROF, HANG_SECONDS)
        if not passes(item):
            os._exit(1)
    os._exit(0)


class Mutations:
    def pytest_collection(self):
        hypothesis.settings.register_profile(
            "first", hypothesis.settings(), phases=["generate"], max_examples=4
        )
        hypothesis.settings.load_profile("first")

    def pytest_runtestloop(self, session):
        reach, seconds = coverage.Coverage(data_file=None, branch=False), {}
        with reach.collect():
            for item in session.items:
                reach.switch_context(item.nodeid)
                began = time.process_time()
                assert passes(item), f"{item.nodeid} fails without any mutation"
                seconds[item] = time.process_time() - began
        in_order = sorted(session.items, key=seconds.get)
        living = [each for each in gc.get_objects() if isinstance(each, types.FunctionType)]
        gc.freeze()
        tried = 0
        for path in grant_path():
            tests_at = reach.get_data().contexts_by_lineno(str(path))
            functions = [
                f for f in living if f.__code__.co_filename == str(path) and "<" not in f.__qualname__
            ]
            for line, change, build in mutants(path):
                name = f"{path.name}:{line} {change}"
                if (
                    re.search(os.environ.get("MUTATE", ""), name)
                    and f"{path.name} {change}" not in EQUIVALENT
                ):
                    tried += 1
                    items = [item for item in in_order if item.nodeid in tests_at.get(line, ())]
                    if item := killer(build, functions, items):
                        in_order.remove(item)
                        in_order.insert(0, item)  # it may well kill the next one too
                    else:
                        session.testsfailed += 1
                        print(f"Survived: {name}", flush=True)
        print(f"{session.testsfailed} of {tried} mutants survived.")
        return True


def grant_path():
    patterns = tomllib.loads(Path("pyproject.toml").read_text())["tool"]["coverage"]["run"]["include"]
    return [path for pattern in patterns for path in sorted(Path.cwd().glob(pattern)) if path.is_file()]


sys.exit(
    pytest.main(["-q", "--tb=no", "--capture=no", "--disable-warnings", *sys.argv[1:]], plugins=[Mutations()])
)
