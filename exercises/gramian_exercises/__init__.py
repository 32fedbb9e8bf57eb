"""The bank of exercises on regression with linear algebra. Each module here is found by itself."""
