"""The checks that turn an outcome into a verdict.

`registry.py` lists them. `forward`, `gradient` and `differential` judge the plain call, which every case
makes: see `plain.py` and `compare.py`. The others do something more with a share of the cases, which is
called a probe. Read `probe_check.py` first. Such a check's file has all of its parts: which cases it wants,
what a worker does, the verdict, and its lines of a reproducer. So workers import these files too.

`judge.py` gives an outcome to the checks. The `verdict` of a failure has a symptom, which is stored and
hashed into ids (`symptoms.py`).

`stacks.py` is only for speed: it clears many fills with one run of the reference, and never fails one.
To give an op a stack, list it in `strategies/_stackings.py` and run `tests/checks/test_stacks.py`.
"""
