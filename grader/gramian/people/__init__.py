"""Who is in the class: the roster, and knowing a student again when it changes."""
