"""Runs stored findings again, and brings them up to date.

A run, `fuzzops replay` and pytest follow one rule: `entry.py` runs an entry's case, and `verdict.py` says
what the result means for it. Read that one first. The reference is computed anew, and `repro.py` is not run.

At the start of a run, `selection.py` chooses and orders the entries, and `in_run.py` replays them. Outside a
run, `replay.py` starts the targets that they need, and `update.py` serves `replay --update` and `shrink`.
`bisection.py` turns a replay into an answer for `git bisect run`.
"""
