"""An assignment's folder: its settings, its roster and its private files."""
