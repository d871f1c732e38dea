"""Eberz et al., "28 Blinks Later" (CCS 2019): the baseline. docs/eberz2019.md lists the choices made."""

from gazekey.continuous.eberz2019.method import Eberz2019, Profile

__all__ = ["Eberz2019", "Profile"]
