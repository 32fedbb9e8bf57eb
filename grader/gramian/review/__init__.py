"""The page on which staff mark written answers and settle doubtful submissions."""
