"""Each student's own questions: drawn, verified, stored and posed again.

This, `authoring` and `answers` are what the otter zip carries. They need only numpy and pandas.
"""
