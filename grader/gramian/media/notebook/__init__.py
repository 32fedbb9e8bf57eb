"""The notebook medium: a Jupyter notebook for each student, and zips for autograders."""

from pathlib import Path

from ... import platforms
from ...assignment.folder import Assignment
from ...choices import modules_in
from ...intake import batch
from ...intake.parcel import Batch
from ...intake.submission import read_submission
from .release import write_release
from .simulate import simulated_uploads

__all__ = ["read_batch", "read_submission", "simulated_uploads", "write_release"]


def read_batch(path: Path, assignment: Assignment) -> Batch:
    """A platform's download, or else files that are named after their senders."""
    readers = [platform.read for platform in modules_in(platforms)]
    return batch.read_batch(path, assignment.directory, readers)
