"""What `doctor` says of the store's key."""

from pathlib import Path

from gazekey.store.keys import Handover, KeyState

RESET = "sudo gazekey key reset"
TROUBLES = {
    KeyState.TPM_CLEARED: (
        "The TPM was cleared or replaced, so earlier enrolments cannot be read.",
        f"gazekey enroll, and then: {RESET}",
    ),
    KeyState.TPM_MISSING: (
        "The key is sealed to a TPM, and there is none now.",
        f"Turn the TPM on in the firmware's settings. If it is gone for good: gazekey enroll, then {RESET}",
    ),
    KeyState.TPM_FAILING: (
        "The TPM fails, so the enrolments cannot be read.",
        "Reboot; a TPM in lockout needs some hours switched on. If it is broken, turn it off in the firmware",
    ),
}


def check_key(runtime: Path) -> tuple[bool, str, str]:
    """Whether all is well, the message, and the fix."""
    state, cause = Handover(runtime).report()
    if state is KeyState.UNSEALED:
        return True, "sealed to the TPM", ""
    if state is KeyState.PLAIN:
        why = f"it could not be sealed: {cause}" if cause else "no TPM was found"
        return True, f"lies beside the templates, since {why}", ""
    message, fix = TROUBLES[state]
    return False, f"{message} {cause}".strip(), fix
