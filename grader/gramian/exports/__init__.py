"""Grades and feedback as files to hand on, written from the recorded standings."""
