"""An instructor's own exercise, with 40 parts."""

from gramian import Mistake, Numeric, Problem, exercise

SUM_NOT_MEAN = Mistake("sum, not mean", "Divide by the number of rows.", credit=0.5)


def draw_table(rng):
    return {"table": rng.uniform(1, 99, (10, 40)).round(1)}


@exercise(draw=draw_table, topic="means")
def column_means(table):
    """The means of a table"""
    parts = [
        Numeric(
            f"mean_{number}",
            f"Find the mean of column {number}.",
            column.mean(),
            mistakes={SUM_NOT_MEAN: column.sum()},
            why=f"It is ${column.sum():.1f} / 10$.",
        )
        for number, column in enumerate(table.T)
    ]
    return Problem("The set-up gives an array, `table`.", parts, {"table": table})
