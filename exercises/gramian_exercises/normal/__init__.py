"""The normal equations: solving them, what they imply, and when one solution is all."""
