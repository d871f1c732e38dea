"""The engine while the TPM does not give up the key."""

from gazekey.store.sealing import hand_over
from gazekey.store.templates import Templates
from gazekey.store.vault import Vault
from gazekey_sim.actors import nobody
from support.outside import AREA, call, needs_root
from support.pam_program import GAZE_ALONE, SECOND_FACTOR, call_pam
from support.tpm import Machine, StandInTpm


@needs_root
def test_a_second_factor_user_may_enrol_once_if_the_tpm_was_cleared_and_not_if_it_fails(box):
    def boot(tpm):
        hand_over(machine.state, machine.handover, tpm)
        box.restart_engine(runtime=machine.runtime)

    def after_password(typed=box.password):
        code, shown = call_pam(box, SECOND_FACTOR, typed)
        assert code != 0
        return shown[-1], enrol()

    def enrol():
        return call(box, "Enroll", "alice", "", False, AREA, uid=box.alice.uid)["status"]

    machine = Machine(box.folder)
    hand_over(machine.state, machine.handover, StandInTpm())
    box.desktop.polkit_agrees = False
    box.seat(nobody)
    boot(StandInTpm(faults=99))
    assert "Run: gazekey doctor" in call_pam(box, GAZE_ALONE).shown[0]
    assert after_password()[1] == "denied"

    boot(StandInTpm())
    assert after_password("wrong")[1] == "denied"
    said, status = after_password()
    assert ("allows one enrolment" in said, status, enrol()) == (True, "no-face", "denied")
    Templates(Vault(machine.handover.interim_store)).write(box.alice, {"interim": box.look})
    said, status = after_password()
    assert ("Enter for gaze" in said, status) == (True, "denied")

    assert call(box, "Delete", "alice", "")["status"] == "ok"
    assert not list(machine.state.glob("*.template"))
