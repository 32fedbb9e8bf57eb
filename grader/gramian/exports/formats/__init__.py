"""One module for each `gramian export --to`. Its `write(export, path)` fills a file that ends in
its SUFFIX, and returns what to tell the instructor.
"""
