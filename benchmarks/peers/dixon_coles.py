"""Dixon-Coles refitted every week for seven seasons, against penaltyblog."""

import csv
from datetime import date, timedelta
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from harness.job import Contest, Job, write_spec

DECAY = 0.002
FIRST_SATURDAY = date(2010, 8, 21)
SEASON_DAYS = 364
HISTORY_SEASONS, TEST_SEASONS = 9, 7


def league() -> NDArray[np.int64]:
    """Rows of day, home, away, home goals and away goals: 20 teams of 35, three of which change each year."""
    random = np.random.default_rng(1)
    attack, defence = random.normal(0, 0.25, (2, 35))
    teams = np.arange(35)
    rows = []
    for season in range(HISTORY_SEASONS + TEST_SEASONS):
        for week in range(38):
            circle = [0, *np.roll(np.arange(1, 20), week)]
            for game in range(10):
                home, away = teams[[circle[game], circle[19 - game]]][:: 1 if week % 2 else -1]
                means = np.exp([0.35 + attack[home] + defence[away], 0.1 + attack[away] + defence[home]])
                rows.append([season * SEASON_DAYS + 7 * week + game % 2, home, away, *random.poisson(means)])
        down, up = random.choice(20, 3, replace=False), 20 + random.choice(15, 3, replace=False)
        teams[down], teams[up] = teams[up], teams[down]
        attack += random.normal(0, 0.05, 35)
        defence += random.normal(0, 0.05, 35)
    return np.array(rows, dtype=np.int64)


def prepare(folder: Path) -> Contest:
    """Both sides fit by maximum likelihood on all earlier matches, and forecast the week's."""
    from penaltyblog.models import DixonColesGoalModel

    day, home_number, away_number, home_goals, away_goals = league().T.copy()
    home, away = (np.array([f"team {number}" for number in side]) for side in (home_number, away_number))
    first_test_day = HISTORY_SEASONS * SEASON_DAYS

    def peer() -> float:
        likelihoods = []
        for start in np.flatnonzero(day >= first_test_day)[::10]:
            weights = np.exp(DECAY * (day[:start] - day[:start].max()))
            model = DixonColesGoalModel(
                home_goals[:start], away_goals[:start], home[:start], away[:start], weights
            )
            model.fit()
            likelihoods.append(model.loglikelihood)
            for pair in zip(home[start : start + 10], away[start : start + 10], strict=True):
                if set(pair) <= set(model.teams):  # It has no forecast for a new team.
                    model.predict(*pair)
        return float(np.mean(likelihoods))

    with (folder / "league.csv").open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["date", "home", "away", "home_goals", "away_goals"])
        dates = [FIRST_SATURDAY + timedelta(int(days)) for days in day]
        writer.writerows(zip(dates, home, away, home_goals, away_goals, strict=True))
    spec = {
        "dataset": {"type": "matches", "path": "league.csv"},
        "split": {"type": "walk_forward", "from": str(FIRST_SATURDAY + timedelta(first_test_day))},
        "model": {"type": "dixon_coles", "decay": DECAY, "ridge": 0},
        "metrics": ["rps"],
    }
    return Contest(write_spec(folder, spec), {"penaltyblog": peer})


JOBS = [
    Job(
        "dixon_coles",
        "Dixon-Coles, weekly refits over seven seasons",
        "266 fits",
        5,
        prepare,
        pypi=["penaltyblog"],
        metric="log_likelihood",
        higher_is_better=True,
        slack=1e-8,
    )
]
