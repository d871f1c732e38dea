"""The key, with systemd-creds and swtpm."""

import contextlib
import os
import shutil
import subprocess
from pathlib import Path

import pytest

from gazekey.auth.admission import Account
from gazekey.common.errors import DamagedError
from gazekey.store.keys import KeyState
from gazekey.store.templates import Templates
from gazekey.store.tpm import Tpm
from gazekey.store.vault import Vault
from support.tpm import FLUSHING_CREDS, Machine, swtpm

pytestmark = pytest.mark.system

ALICE = Account("alice", 1000)
FORMAT_1 = Path(__file__).parents[1] / "engine/store/format1"
TPM = Tpm(Path(os.devnull), Path("/nonexistent"))  # SYSTEMD_TPM2_DEVICE names the one that serves


@pytest.fixture
def powered(tmp_path, monkeypatch):
    (tmp_path / "systemd-creds").write_text(FLUSHING_CREDS)
    (tmp_path / "systemd-creds").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=":")

    @contextlib.contextmanager
    def powered(name):
        with swtpm(tmp_path / name) as address:
            monkeypatch.setenv("SYSTEMD_TPM2_DEVICE", address)
            yield lambda *words: subprocess.run([*words, "-T", address], check=True)

    return powered


@pytest.fixture
def machine(tmp_path, powered):
    """The store of 0.3, sealed at the first start."""
    machine = Machine(tmp_path)
    shutil.copytree(FORMAT_1, machine.state)
    with powered("own"):
        assert has_looks(machine)
    assert machine.handover.report() == (KeyState.UNSEALED, "")
    return machine


def has_looks(machine):
    return list(machine.boot(TPM).read(ALICE)) == ["plain", "glasses"]


def test_the_looks_survive_a_reboot_with_other_firmware(machine, powered):
    with powered("own") as tool:
        tool("tpm2_pcrextend", *(f"{number}:sha256={'1' * 64}" for number in range(16)))
        assert has_looks(machine)


def test_a_copied_folder_cannot_be_read_with_another_tpm_or_none(machine, powered, tmp_path):
    thief = Machine(tmp_path / "thief")
    shutil.copytree(machine.state, thief.state)
    assert not any((FORMAT_1 / "key").read_bytes() in content for content in thief.files().values())
    with pytest.raises(DamagedError):
        Templates(Vault(thief.state))
    with powered("other"):
        assert not has_looks(thief)
    assert thief.handover.report().state is KeyState.TPM_CLEARED
    assert not thief.handover.key_file.exists()


def test_a_cleared_tpm_is_told_from_one_that_does_not_answer(machine, powered):
    assert machine.boot(TPM).locked.cause is KeyState.TPM_FAILING
    with powered("own") as tool:
        assert has_looks(machine)
        tool("tpm2_clear")
        assert machine.boot(TPM).locked.cause is KeyState.TPM_CLEARED
