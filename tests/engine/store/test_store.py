import os
import shutil
from pathlib import Path

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from gazekey.auth.admission import Account, Limits
from gazekey.common.errors import DamagedError, RefusedError
from gazekey.common.outcome import Status
from gazekey.store.counters import AttemptCounters
from gazekey.store.leases import Leases
from gazekey.store.templates import Templates
from gazekey.store.vault import HEADER, Vault
from support.eyes import LOOK

ALICE = Account("alice", 1000)


@pytest.fixture
def vault(tmp_path):
    vault = Vault(tmp_path / "state")
    Templates(vault).write(ALICE, {"plain": LOOK, "glasses": LOOK})
    return vault


@pytest.mark.parametrize("source", ["fresh", "format 1"])
def test_a_template_opens_whole(vault, tmp_path, source):
    if source != "fresh":
        vault = Vault(shutil.copytree(Path(__file__).with_name("format1"), tmp_path / "old"))
    looks = Templates(vault).read(ALICE)
    assert list(looks) == ["plain", "glasses"]
    assert looks["glasses"].timing == LOOK.timing
    assert np.array_equal(looks["glasses"].embeddings, LOOK.embeddings * (source == "fresh"))
    for part, value in vars(LOOK.calibration).items():
        assert np.array_equal(getattr(looks["glasses"].calibration, part), value)


def test_it_is_private_and_encrypted(vault):
    path = vault.path(ALICE, "template")
    assert not any(each.stat().st_mode & 0o077 for each in [path.parent, *path.parent.iterdir()])
    assert b"embeddings" not in path.read_bytes()


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.integers(0, 40) | st.integers(0, 10**6), st.booleans())
def test_any_flipped_bit_or_cut_is_refused_by_name(vault, position, cut):
    path = vault.path(ALICE, "template")
    whole = path.read_bytes()
    position %= len(whole)
    path.write_bytes(
        whole[:position] + (b"" if cut else bytes([whole[position] ^ 1]) + whole[position + 1 :])
    )
    with pytest.raises(DamagedError, match=path.name):
        Templates(vault).read(ALICE)
    path.write_bytes(whole)


@pytest.mark.parametrize("other", [Account("bob", 1001), Account("bob", 1000), Account("alice", 1001)])
def test_it_serves_only_its_own_name_and_uid(vault, other):
    vault.path(ALICE, "template").rename(vault.path(other, "template"))
    with pytest.raises(DamagedError, match=rf"{other.uid}\.template .* not {other.name}'s"):
        Templates(vault).read(other)


def test_a_newer_format_is_named(vault):
    vault.path(ALICE, "template").write_bytes(HEADER[:-1] + b"\x02" + bytes(64))
    with pytest.raises(DamagedError, match=r"1000\.template .* newer"):
        Templates(vault).read(ALICE)


def test_looks_of_the_first_face_model_are_kept_and_never_compared(tmp_path):
    store = Templates(Vault(shutil.copytree(Path(__file__).with_name("format1"), tmp_path / "old")))
    with pytest.raises(RefusedError, match="gazekey enroll") as refusal:
        store.usable(ALICE)
    assert refusal.value.outcome.status is Status.OUTDATED
    store.write(ALICE, {**store.read(ALICE), "new": LOOK})
    assert [look.is_outdated for look in store.read(ALICE).values()] == [True, True, False]
    assert len(store.usable(ALICE)) == 1


def test_a_failed_write_leaves_the_old_template(vault, monkeypatch):
    def full(descriptor):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match="No space"):
        Templates(vault).write(ALICE, {"new": LOOK})
    assert list(Templates(vault).read(ALICE)) == ["plain", "glasses"]


def test_failures_outlast_a_restart_and_a_new_enrolment_until_a_password(vault):
    AttemptCounters(vault, Limits()).open(ALICE)
    for _ in range(5):
        AttemptCounters(vault, Limits()).count_attempt(ALICE)
    counters = AttemptCounters(vault, Limits())
    counters.open(ALICE)
    with pytest.raises(RefusedError):
        counters.count_attempt(ALICE)
    counters.record_password(ALICE)
    assert counters.require_attempt_left(ALICE).failures == 0


def test_a_pass_clears_the_failures_but_not_the_clock(vault):
    now = 1e9
    counters = AttemptCounters(vault, Limits(), lambda: now)
    counters.open(ALICE)
    now += 71 * 3600
    counters.count_attempt(ALICE)
    counters.record_pass(ALICE)
    assert counters.read(ALICE).failures == 0
    assert counters.is_password_recent(ALICE)
    now += 3600
    assert not counters.is_password_recent(ALICE)
    with pytest.raises(RefusedError, match="72 hours"):
        counters.count_attempt(ALICE)


def test_a_second_factor_s_password_keeps_the_failures_and_a_claimed_one_skips_the_clock(vault):
    counters = AttemptCounters(vault, Limits())
    AttemptCounters(vault, Limits(), lambda: 1.0).open(ALICE)
    with pytest.raises(RefusedError, match="72 hours"):
        counters.require_attempt_left(ALICE)
    counters.count_attempt(ALICE, after_password=True)
    counters.record_password(ALICE, keep_failures=True)
    assert counters.require_attempt_left(ALICE).failures == 1


def test_a_sealed_file_that_is_no_archive_is_refused_by_name(vault, monkeypatch):
    monkeypatch.setattr(np, "savez", lambda file, **_: file.write(b"PK\3\4"))
    vault.write(ALICE, "template", {})
    with pytest.raises(DamagedError, match=r"1000\.template"):
        Templates(vault).read(ALICE)


@pytest.mark.parametrize("failures", [None, -9, np.nan, [1, 2], np.frombuffer(b"\xff" * 4, "<U1")])
def test_an_unsound_count_asks_for_the_password(vault, failures):
    count = {} if failures is None else {"failures": np.array(failures)}
    vault.write(ALICE, "ledger", {"password_at": np.array(0.0), **count})
    with pytest.raises(RefusedError, match="password"):
        AttemptCounters(vault, Limits(), lambda: 1).count_attempt(ALICE)


def test_a_stray_lease_hides_no_other(tmp_path):
    Leases(tmp_path).take(1000, "c7")
    (tmp_path / "copy.lease").touch()
    (tmp_path / "1001.lease").write_bytes(b"\xff")
    assert Leases(tmp_path).held() == {1000: "c7"}


def test_a_damaged_ledger_asks_for_the_password(vault):
    vault.path(ALICE, "ledger").write_bytes(b"")
    with pytest.raises(RefusedError, match="password"):
        AttemptCounters(vault, Limits()).count_attempt(ALICE)


def test_a_pass_cannot_start_the_password_s_clock(vault):
    counters = AttemptCounters(vault, Limits())
    assert not counters.is_password_recent(ALICE)
    counters.record_pass(ALICE)
    assert counters.read(ALICE).password_at == 0
    with pytest.raises(RefusedError, match="72 hours"):
        counters.require_attempt_left(ALICE)
