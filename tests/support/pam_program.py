"""A program that calls PAM once, as sudo or polkit's helper does."""

import ctypes
import json
import os
import socket
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import pamela

from gazekey_sim.sandbox import pam

AUTH_ERR, AUTHINFO_UNAVAIL = 7, 9
PAM_SILENT, PR_SET_NAME, CLONE_NEWNS = 0x8000, 15, 0x20000
PASSWORD = "pam_exec.so quiet expose_authtok {folder}/check-password"
GAZE_ALONE = "auth required {gaze}\n"
SECOND_FACTOR = f"auth requisite {PASSWORD}\nauth requisite {{gaze}} second_factor after_password\n"


class Result(NamedTuple):
    code: int
    shown: list[str]


def call_pam(box, stack, *answers, service="sudo", stdin=subprocess.DEVNULL, **more):
    """In `stack`, {gaze} stands for the module with the sandbox's arguments."""
    gaze = f"{box.module} [python={sys.executable}] {box.module_arguments}"
    (box.pam_folder / service).write_text(stack.format(gaze=gaze, folder=box.pam_folder))
    wishes = {"folder": str(box.pam_folder), "service": service, "answers": list(answers), **more}
    environment = {**os.environ, "LD_PRELOAD": os.environ.get("GAZEKEY_SANITIZERS", "")}  # see sanitized.py
    command = [sys.executable, __file__, json.dumps(wishes)]
    output = subprocess.check_output(command, stdin=stdin, env=environment)
    return Result(*json.loads(output))


def socket_pair_of(uid):
    """A socket's peer is whoever made it."""
    os.seteuid(uid)
    try:
        return socket.socketpair()
    finally:
        os.seteuid(0)


def _main(folder, service, answers, silent=False, name=None, accounts=None, uid=None):
    """`accounts` is a folder whose passwd and shadow stand in for the machine's, in this process alone."""
    libc, shown = ctypes.CDLL(None), []
    # Not pamela's, which would pass a sanitizer by.
    libc.calloc.restype, libc.strdup.restype = ctypes.c_void_p, pamela.STRDUP.restype

    @pamela.CONV_FUNC
    def converse(count, messages, responses, data):
        message = messages[0].contents
        shown.append(ctypes.string_at(message.msg).decode())
        if message.msg_style != pamela.PAM_PROMPT_ECHO_OFF:
            return 0
        if not answers:
            return 19  # PAM_CONV_ERR
        responses[0] = ctypes.cast(libc.calloc(1, ctypes.sizeof(pamela.PamResponse)), type(responses[0]))
        responses[0][0].resp = libc.strdup(answers.pop(0).encode())
        return 0

    if accounts:
        assert libc.unshare(CLONE_NEWNS) == 0
        subprocess.run(["mount", "--make-rprivate", "/"], check=True)
        for file in ("passwd", "shadow"):
            subprocess.run(["mount", "--bind", Path(accounts, file), f"/etc/{file}"], check=True)
    if name:
        libc.prctl(PR_SET_NAME, name.encode())
    if uid:
        os.setuid(uid)
    pamela.PAM_START = pam.starter(Path(folder))
    handle = pamela.pam_start(service, "alice", converse)
    print(json.dumps([pamela.PAM_AUTHENTICATE(handle, PAM_SILENT * silent), shown]))


if __name__ == "__main__":
    _main(**json.loads(sys.argv[1]))
