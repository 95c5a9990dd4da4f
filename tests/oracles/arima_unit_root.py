"""The covariances of an ARMA(1,1)(1,1) near two unit roots, to 40 digits. Writes arima_unit_root.json."""

import json
from decimal import Decimal, getcontext
from pathlib import Path

getcontext().prec = 40
COEFFICIENTS = [0.9999, 0.5, 0.999, 0.5]
PERIOD = 24
STEPS = 874
ar, ma, seasonal_ar, seasonal_ma = map(Decimal, COEFFICIENTS)


def factor(ar, ma, lag):
    """An autocovariance of ARMA(1,1)."""
    above = 1 + 2 * ar * ma + ma**2 if lag == 0 else (1 + ar * ma) * (ar + ma) * ar ** (abs(lag) - 1)
    return above / (1 - ar**2)


def term(lag, seasons):
    return factor(seasonal_ar, seasonal_ma, seasons) * factor(ar, ma, lag - seasons * PERIOD)


# The two factors are convolved, and both tails of that sum are geometric.
tail = 1 / (1 - seasonal_ar * ar**PERIOD)
covariances = [term(h, 0) + term(h, 1) + tail * (term(h, -1) + term(h, 2)) for h in range(PERIOD + 2)]
while len(covariances) < STEPS:
    earlier = covariances[-PERIOD] - ar * covariances[-PERIOD - 1]
    covariances.append(ar * covariances[-1] + seasonal_ar * earlier)

# Durbin and Levinson's recursion.
variance, weights = covariances[0], []
log_determinant = variance.ln()
for lag in range(1, STEPS):
    partial = (covariances[lag] - sum(w * covariances[lag - 1 - i] for i, w in enumerate(weights))) / variance
    weights = [w - partial * back for w, back in zip(weights, reversed(weights), strict=True)] + [partial]
    variance *= 1 - partial**2
    log_determinant += variance.ln()

found = {"coefficients": COEFFICIENTS, "period": PERIOD, "steps": STEPS}
found |= {"variance": float(covariances[0]), "log_determinant": float(log_determinant)}
Path(__file__).with_suffix(".json").write_text(json.dumps(found) + "\n")
