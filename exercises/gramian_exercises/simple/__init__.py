"""Simple regression: one feature, mostly by hand."""
