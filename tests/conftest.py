import fcntl
import os
import pickle
import subprocess
import sys
from pathlib import Path

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def corpus():
    """The folder of real recordings and portraits."""
    folder = Path(os.environ.get("GAZEKEY_CORPUS", ""))
    if not (folder / "unpack.py").is_file():
        pytest.skip("needs real data: set GAZEKEY_CORPUS")
    return folder.resolve()


@pytest.fixture(scope="session")
def once(tmp_path_factory):
    """`once(name, make)` gives what `make(folder)` returns. One worker makes it, and the others wait."""
    base = tmp_path_factory.getbasetemp()
    folder = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "once"
    folder.mkdir(exist_ok=True)

    def once(name, make):
        with (folder / f"{name}.pickle").open("a+b") as file:
            fcntl.flock(file, fcntl.LOCK_EX)
            if not file.seek(0, os.SEEK_END):
                file.write(pickle.dumps(make(folder)))
            file.seek(0)
            return pickle.load(file)

    return once


@pytest.fixture(scope="session")
def gaze_manifest(corpus, once):
    """Unpacks a set of the corpus, and returns its manifest."""

    def unpack(folder, name):
        subprocess.run([sys.executable, corpus / "unpack.py", folder, name], check=True)
        return folder / name / "manifest.csv"

    return lambda name: once(name, lambda folder: unpack(folder, name))


@pytest.fixture(scope="session")
def models():
    from gazekey.models.catalogue import default_folder
    from gazekey.models.fetch import fetch

    fetch(default_folder(), allow_copy=True)
    return default_folder()


@pytest.fixture(scope="session")
def networks(models):
    from gazekey.models.networks import Networks

    return Networks(models)


@pytest.fixture(scope="session")
def enrolled_look(models, once):
    from gazekey_sim.sandbox.sandbox import Sandbox

    return once("look", lambda folder: Sandbox().look)


@pytest.fixture
def box(enrolled_look):
    """A private bus, engine and PAM folder, with alice enrolled and at the camera."""
    from gazekey_sim.sandbox.sandbox import Sandbox

    with Sandbox(look=enrolled_look) as box:
        yield box
