"""Runs the trace of a torch reference in ball arithmetic, which gives its bound and its gradient.

Read `interpreter.py` first. `storages.py` holds the tensors, and `precision.py` says how finely each step
must be computed. A step's rule is in `pointwise.py`, `reductions.py`, `choices.py`, `movement.py` or
`catalogued.py`. One that has none gets `measured.py`.
"""
