"""Running a notebook in a confined process, and bringing back what it was seen to hold.

The grader's side is `runner`, `attempt`, `watch`, `launch` and `wire`. The student's side is
`server`, `confine`, `child`, `shell` and `libraries`, and never sees a key.
"""
