"""From the files that students sent to the code cells in them. Nothing is unpacked to disk."""
