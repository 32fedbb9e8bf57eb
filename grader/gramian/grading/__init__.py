"""From submissions to results: whose it is, running it, marking it, and keeping the record."""
