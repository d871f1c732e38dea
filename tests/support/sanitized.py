"""Runs pytest with the shim built under ASan and UBSan. It takes pytest's arguments."""

import ctypes.util
import os
import subprocess
import sys
from importlib.resources import files

CHECKS = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all"]
# ASan wraps calls into the other two, and finds them only if they load with it. pam_unix needs libcrypt.
RUNTIMES = ("libasan.so", "libstdc++.so", "libcrypt.so.1")


def build_module(folder):
    module, source = folder / "pam_gazekey.so", files("gazekey_pam") / "pam_gazekey.c"
    subprocess.run(
        ["cc", "-g", "-O1", *CHECKS, "-shared", "-fPIC", "-o", module, source, "-lpam"], check=True
    )
    return module


if __name__ == "__main__":
    # The runtime must load first, and only here: the engine and the compiler are not under test.
    if "libasan" not in os.environ.pop("LD_PRELOAD", ""):
        runtimes = [
            subprocess.check_output(["cc", f"-print-file-name={name}"], text=True).strip()
            for name in RUNTIMES
        ]
        options = {"LD_PRELOAD": " ".join(runtimes), "ASAN_OPTIONS": "detect_leaks=0"}  # Python frees little
        options["GAZEKEY_SANITIZERS"] = options["LD_PRELOAD"]  # for the children that load the shim
        os.execve(sys.executable, [sys.executable, "-P", *sys.argv], os.environ | options)
    # The PAM bindings must allocate answers through the runtime, not straight from libc.
    find_library = ctypes.util.find_library
    ctypes.util.find_library = lambda name: None if name == "c" else find_library(name)
    import pytest

    from gazekey_sim.sandbox import pam

    pam.build_module = build_module
    sys.exit(pytest.main(["--capture=sys", *sys.argv[1:]]))
