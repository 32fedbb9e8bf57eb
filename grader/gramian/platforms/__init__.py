"""One module for each platform, found by its name. A module has:

- `read(entries, directory)`: a Batch, or None if the entries are not that platform's download.
- `download(uploads)`: the paths and contents of such a download, for a simulated class.
- `write(export, path)` and `SUFFIX`, as in `exports`, if the platform takes a file of grades.
"""
