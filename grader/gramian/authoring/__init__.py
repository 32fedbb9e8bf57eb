"""What exercises are made of, and how each kind of part is marked."""
