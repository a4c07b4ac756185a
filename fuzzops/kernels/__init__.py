"""A user's kernels: finding them in a file, matching them to ops, and keeping to what they support.

`decorator.py` only records the declaration. A server of its own imports the user's file, and `inspection.py`
tells the driver what that holds. `signature.py` matches each kernel to its op.

From then on a kernel is an adapter: its framework's, with one spelling. Read `binding.py` first. The limits
become gaps (`narrowing.py`), so the engine need not know them.

Cases keep to the limits in three steps. The strategies for shapes and axes read them from `limits.STEERING`,
which serves a user's strategies too. Fixed arguments, layouts and values are then changed in the drawn case.
What still does not fit is dropped, and is neither counted nor run.
"""
