"""Makes a failing case smaller: one loop, and its passes by what they shrink.

It works on the concrete case and not on Hypothesis' choices, so it serves a case from any source: a
strategy, a workload or the corpus. No pass knows an op. Each offers candidates by the annotations and
defaults of the reference's signature, and the reference rejects those that are not valid.

Read `shrinker.py` first. It orders the passes for a call, and says which candidates count as the same
failure. `loop.py` runs passes until none helps. `graph.py` first takes a graph down to its fewest nodes,
and what is left is shrunk as one call. Where compiling is slow, `compile_budget.py` skips the small steps.
"""
