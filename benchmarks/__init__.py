"""Measures the figures in the docs. Run one from the root of a checkout: `python -m benchmarks.NAME DATA`.

`docs/data.md` describes the folder `DATA`.
"""
