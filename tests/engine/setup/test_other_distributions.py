"""Stacks shaped as Arch's and authselect's are, run by the real libpam with stand-ins for the modules."""

import itertools
import os
import re

import pytest

from gazekey.common.errors import GazekeyError
from gazekey.setup import pam_profiles
from gazekey.setup.authselect import Authselect
from gazekey.setup.pam_files import Mode, PamFiles
from gazekey.setup.pam_stack import with_gaze, without_gaze
from gazekey_sim.sandbox import pam

ARCH = """\
#%PAM-1.0
auth  required                   pam_faillock.so preauth
-auth [success=2 default=ignore] pam_systemd_home.so
auth  [success=1 default=bad]    pam_unix.so nullok
auth  [default=die]              pam_faillock.so authfail
auth  optional                   pam_permit.so
auth  required                   pam_env.so
# A remark
account required pam_permit.so
"""
FEDORA = """\
auth required   pam_faillock.so preauth
auth sufficient pam_fprintd.so {include if "finger"}
auth [default=1 success=ok] pam_usertype.so
auth [default=1 success=ok] pam_localuser.so {exclude if "card"}
auth [default=2 success=ok] pam_localuser.so {include if "card"}
auth [success=done default=ignore] pam_card.so {include if "card"}
auth sufficient pam_unix.so
auth sufficient pam_sss.so
auth required   pam_faillock.so authfail
auth required   pam_deny.so
account required pam_permit.so
"""
MODULE = re.compile(r"pam_(?!permit|deny)(\w+)\.so( preauth| authfail| confirm| second_factor)?.*")
TYPED = "authinfo_unavail"  # what gazekey returns after a password


def rendered(template, *features):
    def condition(line):
        found = re.search(r'{(\w+) if "(\w+)"}', line)
        return not found or (found[2] in features) == (found[1] == "include")

    return "\n".join(re.sub("{.*}", "", line) for line in filter(condition, template.split("\n")))


@pytest.fixture
def run(tmp_path):
    def run(stack, **answers):
        """Whether it grants, and the answers given on the way. Modules that are not named fail."""

        def stand_in(found):
            name = (found[2] or found[1]).strip()
            return f"pam_debug.so auth={answers.get(name, 'auth_err')} cred=success #{name}"

        lines = MODULE.sub(stand_in, re.sub(r"(?m)^#.*", "", stack))
        (tmp_path / pam.SERVICE).write_text(lines)
        answer = pam.log_in(tmp_path, "root")
        return answer.granted, [said.removeprefix("auth=") for said in answer.messages if "auth=" in said]

    return run


@pytest.mark.parametrize(("template", "features"), [(ARCH, ()), (FEDORA, ()), (FEDORA, ("card", "finger"))])
def test_a_password_fares_exactly_as_before_and_a_right_one_is_confirmed(run, template, features):
    before, after = (rendered(each, *features) for each in (template, with_gaze(template, Mode.FIRST_FACTOR)))
    names = sorted({(found[2] or found[1]).strip() for found in MODULE.finditer(before)} - {"authfail"})
    for values in itertools.product(("success", "auth_err"), repeat=len(names)):
        answers = dict(zip(names, values, strict=True)) | {"authfail": "maxtries"}
        granted, asked = run(before, **answers)
        now_granted, now_asked = run(after, **answers, gazekey=TYPED, confirm="cred_unavail")
        assert now_granted == granted, answers
        if answers["preauth"] == "success" and answers.get("env", "success") == "success":
            assert [each for each in now_asked if each not in (TYPED, "cred_unavail")] == asked, answers
    local = dict.fromkeys(("preauth", "env", "usertype", "localuser", "unix"), "success")
    assert run(after, **local, gazekey=TYPED, confirm="cred_unavail")[1][-1] == "cred_unavail"


@pytest.mark.parametrize("template", [ARCH, FEDORA])
def test_gaze_grants_unless_the_account_is_locked_and_its_failure_is_no_wrong_password(run, template):
    stack = rendered(with_gaze(template, Mode.FIRST_FACTOR))
    local = dict.fromkeys(("preauth", "env", "usertype", "localuser"), "success") | {"authfail": "maxtries"}
    assert run(stack, **local, gazekey="success")[0]
    assert not run(stack, **local | {"preauth": "auth_err"}, gazekey="success")[0]
    granted, asked = run(stack, **local, gazekey="auth_err", unix="success")
    assert (granted, "maxtries" in asked) == (False, False)


def test_second_factor_mode_on_arch_takes_both(run):
    stack = with_gaze(ARCH, Mode.SECOND_FACTOR)
    for unix, gaze in itertools.product(("success", "auth_err"), repeat=2):
        granted, _ = run(stack, preauth="success", env="success", unix=unix, second_factor=gaze)
        assert granted == (unix == gaze == "success")


@pytest.mark.parametrize(
    ("stack", "mode", "reason"),
    [
        (FEDORA, Mode.SECOND_FACTOR, "pam_fprintd.so can let"),
        (f"auth sufficient pam_fprintd.so\n{ARCH}", Mode.SECOND_FACTOR, "pam_fprintd.so can let"),
        (ARCH + ARCH, Mode.FIRST_FACTOR, "kind of PAM stack"),
        (f"auth optional pam_gazekey.so\n{ARCH}", Mode.FIRST_FACTOR, "kind of PAM stack"),
        ("auth required pam_unix.so\n", Mode.FIRST_FACTOR, "as required"),
        (FEDORA.replace('{exclude if "card"}', '{include if "x"}'), Mode.FIRST_FACTOR, "unclear"),
    ],
)
def test_a_stack_that_could_go_wrong_is_refused(stack, mode, reason):
    with pytest.raises(GazekeyError, match=reason):
        with_gaze(stack, mode)


def test_archs_file_goes_through_every_mode_and_comes_back_the_same(tmp_path):
    (tmp_path / "system-auth").write_bytes(original := b"# caf\xe9\n" + ARCH.encode())
    files = PamFiles((tmp_path,))
    for mode in Mode:
        pam_profiles.enable(mode, files)
        assert (files.mode(), files.unseen_password_modules()) == (mode, [])
    pam_profiles.disable(files)
    assert files.shared.read_bytes() == original


def test_authselect_keeps_its_features_and_gets_its_profile_back(tmp_path, monkeypatch):
    settings, base = tmp_path / "etc", tmp_path / "share/default/sssd"
    for folder in (settings, base):
        folder.mkdir(parents=True)
    for name in ("README", "system-auth", "password-auth", "postlogin"):
        (base / name).write_text(FEDORA)
    (selection := settings / "authselect.conf").write_text(before := "sssd\ncard\n")
    (tmp_path / "authselect").write_text(f"#!/bin/sh\nshift 2; printf '%s\\n' \"$@\" >{selection}\n")
    (tmp_path / "authselect").chmod(0o700)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    authselect, ours = Authselect(settings, tmp_path / "share"), settings / "custom/gazekey"
    for _ in range(2):
        authselect.enable(Mode.FIRST_FACTOR)
        assert selection.read_text() == "custom/gazekey\ncard\n"
    assert without_gaze((ours / "password-auth").read_text()) == FEDORA != (ours / "system-auth").read_text()
    assert (ours / "postlogin").readlink() == base / "postlogin"
    authselect.disable()
    assert (selection.read_text(), ours.exists()) == (before, False)
