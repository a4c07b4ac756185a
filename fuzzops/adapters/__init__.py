"""Frameworks, each described as data: how it spells the ops, and where it differs on purpose.

Read `adapter.py` first. A *spelling* is a Python expression of an op's arguments, such as
"torch.tril(x, diagonal)". A worker evaluates it, and a reproducer prints it with the arguments folded in
(`template.py`). So it stands once, and the script makes the very call that failed.

Each framework is a package, found through the entry point `fuzzops.adapters`. A new module there with a
`FAMILY` is found by itself (`family.py`). Most in-place and `out=` variants are derived from the spellings.

A `mode` is data too. `program.py` makes the source of a function from the spellings, and the mode's template
builds it. What takes more than an expression is in `fuzzops.runners`.

`exemptions.py` has the ways to say that a framework differs, and `call_scope.py` the one rule that matches
them to calls. The first gap or refusal that matches gives the reason, and all conventions that match apply.
"""
