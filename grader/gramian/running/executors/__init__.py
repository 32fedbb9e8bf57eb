"""Running notebooks on a Dask cluster. Jobs go out, and observations come back.

`client` is the grader's side and `station` is a worker's. Nothing else imports Dask.
"""
