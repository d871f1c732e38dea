"""Dots, faces and eye movements of real people."""

from typing import Any

from figures.tables.markdown import against_target, rate, seconds, table
from gazekey_eval.measures.eer import Estimate
from gazekey_eval.measures.folds import Case

MOST_NEEDLESS_PER_HOUR = 1


def dots(plain: Any, noisy: Any) -> str:
    rows = (
        (
            noise,
            f"{facts['median_jumps']:g}",
            rate(facts["false_rejects"], facts["attempts"]),
            rate(facts["replay_accepts"], facts["replay_trials"]),
        )
        for noise, facts in (("None", plain), ("1.2°, 2.0°, as from a webcam", noisy))
    )
    return table(
        ("Simulated noise on each step", "Median jumps", "Owners rejected", "Replays accepted"), rows
    )


def faces(lfw: Any, london: Any) -> str:
    sets = {"LFW: one news photo against another": lfw, "London: neutral against smiling": london}
    rows = (
        (
            name,
            rate(facts["false_accepts"], facts["impostor_trials"]),
            rate(facts["false_rejects"], facts["genuine_trials"]),
        )
        for name, facts in sets.items()
    )
    return table(("Set", "Strangers accepted", "Owners rejected"), rows)


def stills(facts: Any) -> str:
    tallies = {f"`{name}`": tally for name, tally in facts["owners"].items()}
    tallies |= {"All owners": facts["all_owners"], "Each as another": facts["strangers"]}
    rows = (
        (
            who,
            f"{each['accepted']:,} of {each['attempts']:,}",
            f"{each['median_jumps']:g}" if each["accepted"] else "",
        )
        for who, each in tallies.items()
    )
    return table(("Who", "Attempts that pass", "Median jumps"), rows)


def error_rates(folds: Any) -> str:
    rows = (
        (
            f"`{Case(**row['case'])}`",
            f"{row['genuine_comparisons']:,} / {row['impostor_comparisons']:,}",
            *(Estimate(row[key], *row[f"{key}_interval"]) for key in ("eer", "per_user_eer")),
            f"{row['false_reject_rate']:.2%} / {row['false_accept_rate']:.2%}",
        )
        for row in (*folds["comparisons"], *folds["baselines"])
    )
    return table(
        (
            "Case",
            "Genuine / impostor windows",
            "EER, one threshold",
            "EER per user",
            "Rejected / accepted wrongly",
        ),
        rows,
    )


def takeovers(folds: Any) -> str:
    rows = (
        (
            f"`{Case(**row['case'])}`",
            seconds(row["median_seconds"]),
            f"{row['still_in_after_60_s']} of {row['takeovers']:,}",
            f"{row['needless_challenges']} in {row['hours']:.1f} h of {row['owners']} owners",
            against_target(
                "{:.1f} ({:.1f}-{:.1f})".format(row["needless_per_hour"], *row["needless_per_hour_interval"]),
                is_met=row["needless_per_hour"] <= MOST_NEEDLESS_PER_HOUR,
            ),
        )
        for row in folds["splices"]
    )
    return table(("Case", "Median to doubt", "In after 60 s", "Needless challenges", "An hour"), rows)
