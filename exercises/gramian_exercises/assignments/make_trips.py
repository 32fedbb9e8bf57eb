"""Makes trips.csv, the invented data of bike-trips.ipynb: `python make_trips.py > trips.csv`."""

import numpy as np
import pandas as pd

ROWS = 3000
STATIONS = ["Arboretum", "Central Library", "Engineering", "Farmers Market", "Hospital", "Stadium"]


def trips() -> pd.DataFrame:
    rng = np.random.default_rng(245)
    days = np.sort(rng.integers(0, 214, ROWS))
    is_electric = rng.random(ROWS) < 0.4
    km = (0.5 + rng.gamma(3, 1.1, ROWS)).round(2)
    climb = (rng.gamma(2, 12, ROWS) + 3 * km).round()
    # A motor helps with every kilometre, and most of all uphill.
    riding = np.where(is_electric, 3.0 * km + 0.02 * climb, 4.1 * km + 0.11 * climb)
    minutes = (2.5 + riding) * rng.lognormal(0, 0.09, ROWS)
    is_lost = rng.random(ROWS) < 0.06
    columns = {
        "date": pd.Timestamp("2025-04-01") + pd.to_timedelta(days, unit="D"),
        "station": rng.choice(STATIONS, ROWS),
        "bike": np.where(is_electric, "electric", "classic"),
        "km": km,
        "climb": pd.Series(climb, dtype="Int64").mask(is_lost),
        "minutes": minutes.round(1),
    }
    return pd.DataFrame(columns)


if __name__ == "__main__":
    print(trips().to_csv(index=False, lineterminator="\n"), end="")
