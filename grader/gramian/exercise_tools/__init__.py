"""Listing, verifying, previewing and practising exercises, outside any assignment."""
