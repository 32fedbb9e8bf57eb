"""The other graders, and the homework that they are given."""
