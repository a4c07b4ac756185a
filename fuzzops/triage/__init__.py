"""From failed cases to findings: confirms them, tells one bug from another, and gathers the evidence.

Read `triage.py` first. It enters every failed case in the `ledger`, where it stays open until it is put down
to an entry or excused. One that has a known finding's trigger is counted under that, and a sample of those
is tried without the trigger, in case a second bug hides there. The others wait in `buckets`, by signature.

`investigation.py` takes one failure through these stages:

1. `isolate.py` looks for the failure behind it. A graph has been taken apart before, in `graphs.py`.
2. `confirm.py` runs it again in a new worker, and checks that its inputs arrive.
3. It is shrunk, and the features that it still needs are its trigger. `places.py` adds their inputs.
4. `dedup.py` says whether it is a known finding.
5. It must fail in another new worker. `recording.py` then makes its entry, and sees the reproducer fail.
6. `grouping/` looks for the known bug of which it is another finding.

A failure that does not come each time goes to `intermittent.py`, which seeks the calls that it needs
(`sequences.py`), and else records it as unconfirmed.

All that runs in a job. In the driver `filing.py` stores the entries, and `membership.py` says which are
news. `merge.py` joins corpora.
"""
