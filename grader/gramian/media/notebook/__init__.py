"""The notebook medium."""
