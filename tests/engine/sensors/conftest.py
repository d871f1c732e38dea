import subprocess
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def driver(tmp_path_factory):
    built = tmp_path_factory.mktemp("driver") / "webcam.so"
    subprocess.run(["cc", "-shared", "-fPIC", "-o", built, Path(__file__).with_name("webcam.c")], check=True)
    return built
