"""Regression on several features, and what happens when the features change."""
