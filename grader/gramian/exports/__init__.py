"""Grades and feedback, as files for an LMS or for students."""
