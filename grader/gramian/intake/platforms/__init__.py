"""Batches as each platform downloads them.

Every module here is tried in turn. Its `read(entries, directory)` returns a Batch, or None if the
entries are not that platform's. Its `download(uploads)` yields the paths and contents of the files
that the platform would give for a simulated class.
"""
