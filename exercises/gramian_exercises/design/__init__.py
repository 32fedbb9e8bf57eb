"""The design matrix, and the vectors and products that are made from it."""
