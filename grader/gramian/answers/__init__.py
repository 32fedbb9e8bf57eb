"""Answers as plain data, and the checks of their form.

Every handout carries `values`, `calls`, `forms` and `public`, so they import only numpy and each
other, and know nothing of keys.
"""
