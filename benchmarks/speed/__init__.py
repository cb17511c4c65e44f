"""Timed comparisons with peers. `python -m benchmarks.speed [ROW]...` runs them."""
