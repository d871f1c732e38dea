"""The speed of logins, beside its targets."""

from typing import Any

from figures.tables.markdown import against_target, table

LOGINS = 8  # the benchmark's default
MOST_FRAME_SHARE, MOST_FRAMES_A_LOGIN, MOST_VERDICT_MS, MOST_WATCH_PERCENT = 1 / 30, 5, 50, 3
LEAST_CROWDED_PASSES = 7


def login_speed(facts: Any) -> str:
    frame = facts["baseline_frame_ms"]

    def cost(key: str) -> str:
        return f"{facts[key]:.1f} ms, or 1/{frame / facts[key]:.0f} of the baseline"

    def beside(key: str) -> str:
        passed, dropped = facts[f"{key}_passed"], facts[f"{key}_dropped_percent"]
        return f"{passed} of {LOGINS} pass; {dropped:.0f}% of frames dropped"

    def ms(key: str) -> str:
        return f"{facts[key]:.0f} ms"

    frames = facts["login_cpu_ms"] / frame
    rows = [
        ("Baseline, CPU a frame", ms("baseline_frame_ms"), "", True),
        (
            "Vision in a login, identity included, CPU a frame",
            cost("vision_frame_ms"),
            "1/30",
            facts["vision_frame_ms"] <= MOST_FRAME_SHARE * frame,
        ),
        ("The same, with gaze in every frame", cost("vision_full_frame_ms"), "", True),
        (
            "A PAM login, CPU of engine and client",
            f"{ms('login_cpu_ms')}, or {frames:.1f} baseline frames",
            MOST_FRAMES_A_LOGIN,
            frames <= MOST_FRAMES_A_LOGIN,
        ),
        ("From the PAM call to the first dot", ms("first_dot_ms"), "", True),
        (
            "From the last frame to PAM's return",
            ms("verdict_ms"),
            MOST_VERDICT_MS,
            facts["verdict_ms"] <= MOST_VERDICT_MS,
        ),
        (
            "On one core beside a busy program",
            beside("busy_core"),
            LOGINS,
            facts["busy_core_passed"] == LOGINS,
        ),
        (
            "The same beside eleven",
            beside("crowded_core"),
            LEAST_CROWDED_PASSES,
            facts["crowded_core_passed"] >= LEAST_CROWDED_PASSES,
        ),
        ("The idle engine", f"{facts['idle_percent']:.1f}% of a core", "", True),
        (
            "Watching by camera, decoding aside",
            f"{facts['watch_percent']:.1f}% of a core",
            MOST_WATCH_PERCENT,
            facts["watch_percent"] <= MOST_WATCH_PERCENT,
        ),
        ("The engine's peak memory", f"{facts['engine_peak_mb']:.0f} MB", "", True),
        ("Starting the engine", ms("engine_start_ms"), "", True),
        ("A whole PAM call with a password", ms("password_ms"), "", True),
        ("The same with the engine hung", ms("password_hung_ms"), "", True),
    ]
    return table(
        ("", "Measured", "Target"),
        ((name, against_target(text, is_met=is_met), target) for name, text, target, is_met in rows),
    )
