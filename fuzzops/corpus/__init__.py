"""Findings on disk.

Read `store.py` first: a finding is a folder with `case.json` and `repro.py`.

`entry_format.py`, and the other `*_format.py` below it, read and write `case.json`. Each has its msgspec
schema beside its writer, so a new field is a line in the schema, one in the writer and one in the reader.
What a release has stored must keep opening: `tests/corpus/released/` holds such files. `unknown_fields.py`
keeps what people have added, and `verdicts.py` joins what they have decided.

`reproducer.py` writes the script. `script.py` makes its calls from the adapter's templates, each check adds
its own lines, a mode has a `ModeScript` for its own, and `excerpts.py` copies in what else it
needs of the runners.

`groups.py` reads off the entries which of them are one bug, `harm.py` says which to show first, and
`regrouping.py` moves them for a user. Whether two failures are one finding, or two findings one bug, is up to
`triage/`.
"""
