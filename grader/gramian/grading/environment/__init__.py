"""Telling a student's own errors from those that our environment caused."""
