"""Running a suite: each run in a process of its own, here or on a Dask cluster."""
