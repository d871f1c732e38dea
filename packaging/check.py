"""Run by `install`, in the new environment: fails the build if a library that gazekey needs is not there."""

import importlib
import pkgutil

import gazekey
import gazekey_pam

SKIPPED = ("gazekey.continuous.eberz2019", "gazekey.__main__", "gazekey_pam.__main__")

for package in (gazekey, gazekey_pam):
    for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
        if not module.name.startswith(SKIPPED):
            importlib.import_module(module.name)
