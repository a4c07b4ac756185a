"""The only code that imports frameworks: what an adapter's templates need beyond one expression.

A worker imports these modules, and a reproducer copies the definitions that it uses, without their
annotations and docstrings. So a module here imports nothing of fuzzops but names from its siblings, has
only imports, definitions and assignments at its top level, and runs on Python 3.10.
"""
