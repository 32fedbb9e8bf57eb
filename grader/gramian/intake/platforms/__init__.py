"""Batches as each platform downloads them.

Every module here is tried in turn. Its `read(entries, directory)` returns a Batch, or None if the
entries are not that platform's.
"""
