"""An assignment that was written for otter: one paper for everybody, whose parts are its tests."""
