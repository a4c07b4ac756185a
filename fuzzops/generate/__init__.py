"""Sources of cases, and the guidance that steers them.

Hypothesis draws a *structure*: the dtypes, shapes, layouts and other arguments of a call. NumPy then makes
several *fills* of it, each with other elements, and each fill is a case. `drawing.py` runs Hypothesis,
`cases.py` fills, and `probing.py` gives some cases a probe or a guard.

Read `source.py` first. A `Source` makes the next batch and hears how the last one went:

- `eager.py`: one op, whose cases the eager targets share.
- `compiled_shapes.py`: one structure, for an eager target that compiles for each shape.
- `large.py`: wraps those two, and puts a large case in place of some batches.
- `programs.py`: many single calls, or many graphs, for one target.
- `workload.py` and `workload_mutants.py`: a workload's calls, and then cases near them.

The guidance serves the eager sources. `boundaries.py` names a call's features, `coverage.py` records which
pairs of them have met, and `guide.py` favours the others. It never rules a case out. `crossover.py` tries
findings on related ops. `first_pass.py`, `schedule.py` and `pacing.py` share out the time, and `state.py`
keeps the coverage between runs.

The reason beside a tuning number is its intent. The benchmarks measure the guidance as a whole.
"""
