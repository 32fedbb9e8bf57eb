"""Predictions as projections onto the column space."""
