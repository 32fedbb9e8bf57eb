"""Shutting a forked process in, on Linux: Landlock for files, seccomp for everything else."""
