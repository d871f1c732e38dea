"""With a stand-in TPM. tests/system/test_tpm.py has systemd's own tool, and swtpm."""

import itertools
import os

import pytest

from gazekey.auth.admission import Account
from gazekey.common.errors import BadInputError, DamagedError
from gazekey.setup.key_check import check_key
from gazekey.store import sealing
from gazekey.store.keys import KeyState
from gazekey.store.tpm import Tpm, TpmError
from support.eyes import LOOK
from support.tpm import Machine, StandInTpm

ALICE, BOB = Account("alice", 1000), Account("bob", 1001)


@pytest.fixture
def machine(tmp_path, monkeypatch):
    """With a store from before it had a TPM."""
    monkeypatch.setattr(sealing, "DRIVER_SECONDS", 0)
    machine = Machine(tmp_path)
    for account in (ALICE, BOB):
        machine.boot(StandInTpm(present=False)).write(account, {"old": LOOK})
    return machine


def test_without_a_tpm_the_key_stays_plain(machine):
    assert len(machine.files()["key"]) == 32
    assert check_key(machine.runtime) == (True, "lies beside the templates, since no TPM was found", "")


def test_a_plain_key_is_sealed_and_its_block_is_overwritten(machine):
    plain, tpm = machine.files()["key"], StandInTpm()
    with (machine.state / "key").open("rb") as old_block:
        assert list(machine.boot(tpm).read(ALICE)) == ["old"]
        assert old_block.read() == bytes(32)
    assert not any(plain in content for content in machine.files().values())
    assert list(machine.boot(tpm).read(ALICE)) == ["old"]
    assert check_key(machine.runtime) == (True, "sealed to the TPM", "")
    assert machine.handover.key_file.stat().st_mode & 0o777 == 0o640


def test_a_new_store_never_has_a_plain_key(tmp_path):
    machine = Machine(tmp_path)
    sealing.hand_over(machine.state, machine.handover, StandInTpm())
    assert machine.handover.key_file.read_bytes() not in machine.files()["key"]


def test_a_crash_at_any_write_of_the_migration_loses_nothing(machine):
    before, tpm = machine.files(), StandInTpm()
    for crash_at in itertools.count():
        for name, content in before.items():
            (machine.state / name).write_bytes(content)
        if not (child := os.fork()):
            calls = itertools.count()
            for name in ("fsync", "replace", "pwrite", "fchmod"):
                real = getattr(os, name)
                setattr(os, name, lambda *a, real=real: os._exit(9) if next(calls) == crash_at else real(*a))  # noqa: B023
            try:
                sealing.hand_over(machine.state, machine.handover, tpm)
            finally:
                os._exit(0)
        crashed = os.waitpid(child, 0)[1]
        assert list(machine.boot(tpm).read(ALICE)) == ["old"]
        assert not any(before["key"] in content for content in machine.files().values())
        if not crashed:
            break
    assert crash_at > 6


def test_a_tpm_that_cannot_seal_leaves_the_plain_key(machine):
    assert list(machine.boot(StandInTpm(faults=1)).read(ALICE)) == ["old"]
    assert check_key(machine.runtime)[1].endswith("could not be sealed: In lockout.")


@pytest.mark.parametrize(
    ("other", "state", "renews"),
    [
        (StandInTpm(), KeyState.TPM_CLEARED, True),
        (StandInTpm(present=False), KeyState.TPM_MISSING, True),
        (StandInTpm(faults=99), KeyState.TPM_FAILING, False),
    ],
)
def test_a_locked_store_is_left_whole_for_the_tpms_return(machine, other, state, renews):
    machine.boot(own := StandInTpm())
    before = machine.files()
    templates = machine.boot(other)
    assert (templates.locked.cause, templates.locked.allows_renewal) == (state, renews)
    assert not check_key(machine.runtime)[0]
    with pytest.raises(DamagedError, match="gazekey doctor"):
        templates.usable(ALICE)
    templates.write(ALICE, {"interim": LOOK})
    assert machine.files() == before
    assert list(machine.boot(own).read(ALICE)) == ["old"]
    assert machine.boot(other).read(ALICE) == {}


def test_one_fault_is_not_taken_for_a_cleared_tpm(machine):
    machine.boot(tpm := StandInTpm())
    tpm.faults = 1
    assert list(machine.boot(tpm).read(ALICE)) == ["old"]


@pytest.mark.parametrize("tpm", [StandInTpm(), StandInTpm(present=False)])
def test_a_reset_keeps_the_interim_looks_and_names_who_has_none(machine, tpm):
    machine.boot(StandInTpm())
    with pytest.raises(BadInputError, match="not locked"):
        sealing.give_up_locked_key(machine.state, machine.handover, tpm)
    machine.boot(tpm).write(ALICE, {"new": LOOK})
    assert sealing.give_up_locked_key(machine.state, machine.handover, tpm) == [BOB.uid]
    assert (len(machine.files()["key"]) > 32) == tpm.present
    templates = machine.boot(tpm)
    assert (templates.locked, list(templates.read(ALICE)), templates.read(BOB)) == (None, ["new"], {})


def test_a_sealed_key_that_nobody_unsealed_stops_the_engine(machine):
    machine.boot(StandInTpm())
    machine.handover.clear()
    with pytest.raises(DamagedError, match="journalctl -u gazekey-key"):
        machine.open()


def test_root_follows_no_link_that_the_engine_could_plant(machine, tmp_path):
    (secret := tmp_path / "secret").write_bytes(b"s" * 32)
    (machine.state / "key").unlink()
    (machine.state / "key").symlink_to(secret)
    sealing.hand_over(machine.state, machine.handover, StandInTpm())
    assert (secret.read_bytes(), machine.handover.key_file.exists()) == (b"s" * 32, False)


def test_nothing_is_sealed_to_a_pcr_that_a_reboot_would_change(tmp_path):
    (tmp_path / "pcr").write_text("0" * 63 + "A\n")
    with pytest.raises(TpmError, match="would not outlast"):
        Tpm(tmp_path / "device", tmp_path / "pcr").seal(b"key")
