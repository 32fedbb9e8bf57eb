"""One module for each section of the page. Its `run(trial)` yields the section's rows."""
