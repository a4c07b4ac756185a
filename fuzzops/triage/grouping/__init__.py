"""Decides by experiment which findings are one bug. Without evidence they stay apart.

`grouper.py` compares each new finding with the known ones, by the rules that `rules.py` chooses from
`one_op.py`, `callers.py` and `siblings.py`. Those ask three things of a finding, which `observed.py` finds
out when they are first asked for:

- `needs.py`: what its case cannot do without.
- `answers.py`: what function of the input its wrong answer is.
- Where it fails, and what it calls on the way.

`carry.py` gives one finding's inputs to the op, dtype or form of another. `fingerprints.py` has the evidence
that is enough by itself, and so is stored: it joins findings where nothing can be run, as in a merge.

All that runs in a job. In the driver, `triage/filing.py` stores the outcome.
"""
