"""Vectors and matrices: the linear algebra that regression stands on."""
