"""What `build` writes: handouts, solution notebooks and autograder zips."""
