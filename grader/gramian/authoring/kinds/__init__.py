"""The kinds of answer, one to a file. Each is a subclass of `Part`."""
