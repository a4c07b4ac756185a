"""The types that every stage shares: case, op, dtype, target, outcome and finding.

Read `case.py` first. A case holds named tensors and the calls made on them, and with outputs it is a
graph. Its `probes` and `guards` say what is done besides the plain call, and what lies around the tensors.

An `op` is a strategy for its arguments and a reference. The reference's signature is all that the rest of
fuzzops knows about it, and the reference decides which calls are valid. So `edit.py` and shrinking change
cases blindly, and `graph_op.py` can present a graph as one op. `catalogue.py` finds the ops and the graphs
through the entry points `fuzzops.ops` and `fuzzops.graphs`.

A worker answers a case with an `outcome`. A failure has a signature, and once it is shrunk a trigger: the
`features` that its case still needs. The two are hashed into the id of its `finding`.

A new IEEE-like float is a record in `dtype_records.py`, a line in `features.py`, and the `dtypes`, `upload`
and `download` of each adapter that has it. A format without infinities is not covered.
"""
