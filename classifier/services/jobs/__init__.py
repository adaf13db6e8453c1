"""Background work: jobs, their stored files, recurring chores and the worker."""
