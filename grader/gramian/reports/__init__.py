"""What people read: grades.csv, feedback pages and the class report."""
