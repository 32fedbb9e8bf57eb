"""How a paper reaches a student, and how their answers come back."""
