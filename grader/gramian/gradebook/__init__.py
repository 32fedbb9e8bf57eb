"""gradebook.sqlite: what it holds, how that is stored, and its earlier formats."""
