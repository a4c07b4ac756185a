"""All that runs inside a worker. It needs only the standard library, NumPy 1.23 and Python 3.10."""
