"""One module for each `gramian export --to` that belongs to no platform.

Its `write(export, path)` fills a file that ends in its `SUFFIX`, and returns what to tell the
instructor.
"""
