"""Lets Optuna choose the settings of each round. The same seed and scores give the same rounds."""

import warnings
from collections.abc import Callable
from typing import Any

import optuna

from gazekey_attacks.attack import Span
from gazekey_attacks.search.search_file import Search

RANDOM_SHARE = 0.3  # of the rounds, before the scores steer


def optimise(search: Search, seed: int, score: Callable[[dict[str, Any]], float]) -> None:
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    rounds = search.entry.rounds
    with warnings.catch_warnings(action="ignore", category=optuna.exceptions.ExperimentalWarning):
        sampler = optuna.samplers.TPESampler(
            n_startup_trials=max(round(RANDOM_SHARE * rounds), 1), seed=seed, multivariate=True
        )
    study = optuna.create_study(direction="maximize", sampler=sampler)
    for _ in range(rounds):
        trial = study.ask()
        study.tell(trial, score({name: _suggest(trial, search, name) for name in search.ranges}))


def _suggest(trial: optuna.Trial, search: Search, name: str) -> Any:
    span = search.ranges[name]
    if not isinstance(span, Span):
        return span[trial.suggest_categorical(name, range(len(span)))]  # a choice may be a list or a table
    if name in search.whole_numbers:
        return trial.suggest_int(name, int(span.low), int(span.high), log=span.log)
    value = trial.suggest_float(name, span.low, span.high, log=span.log)
    return min(max(float(f"{value:.3g}"), span.low), span.high)  # short enough to copy into a campaign
