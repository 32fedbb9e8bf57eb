from gramian import Problem, Written, exercise


@exercise(draw=lambda rng: {"points": int(rng.integers(10, 1000))})
def words(points):
    """Errors that cancel"""
    model = r"The first normal equation says that $\vec{1} \cdot \vec{e} = 0$."
    reason = Written("reason", "Why do its errors sum to zero?", model, points=2)
    return Problem(f"A line with an intercept is fitted to {points} points.", [reason])
