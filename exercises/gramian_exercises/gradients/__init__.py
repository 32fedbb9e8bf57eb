"""Gradients, and minimising by gradient descent."""
