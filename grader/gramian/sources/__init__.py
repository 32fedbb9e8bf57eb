"""Where an assignment's questions come from."""
