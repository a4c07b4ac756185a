"""What a result should be: ball arithmetic, error bounds, and the references of cases and graphs.

Read `ball.py` first. A built-in reference computes on balls, so its bound and its gradient follow from its
formula. `bounds/` has every allowance with its reason. `tracing/` runs a user's NumPy reference on balls.

`expectation.py` runs the reference on a case, under the target's conventions and `profiles`. If the target
disagrees, it runs again in extended precision, and takes the target's answer where several are right.

For a graph, `graph.py` runs the calls in turn, `propagation.py` carries the errors from each to the next,
and `aliasing.py` follows views and writes. `steps.py` gives the calls on the reference's values, and
`graph_adapter.py` asks an adapter's exemptions about each of those.

Where no ball can follow a computation, as in a saved model, `noise.py` measures a tolerance instead.
"""
