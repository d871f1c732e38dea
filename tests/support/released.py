"""The package and models of the last release, built once from the repository's history."""

import shutil
import subprocess

from support.container import BUILD

COMMIT = "64a9767"  # 0.3.0
FOLDER = BUILD / f"released-{COMMIT}"


def released():
    """Returns the package, and the folder of its models."""
    source, models = FOLDER / "source", FOLDER / "models"
    if not (FOLDER / "complete").exists():
        shutil.rmtree(source, ignore_errors=True)
        source.mkdir(parents=True)
        subprocess.run(
            ["git", "archive", "--output", FOLDER / "source.tar", COMMIT], cwd=BUILD.parent, check=True
        )
        subprocess.run(["tar", "-xf", FOLDER / "source.tar"], cwd=source, check=True)
        subprocess.run(["make", "deb"], cwd=source, check=True)
        gazekey = [source / "build/root/usr/lib/gazekey/bin/python", "-I", "-m", "gazekey"]
        subprocess.run([*gazekey, "models", "fetch", "--allow-copy", "--to", models], check=True)
        next(source.glob("build/gazekey_*.deb")).replace(FOLDER / "gazekey.deb")
        shutil.rmtree(source)
        (FOLDER / "source.tar").unlink()
        (FOLDER / "complete").touch()
    return FOLDER / "gazekey.deb", models
