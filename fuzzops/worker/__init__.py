"""All that runs inside a worker. It needs only the standard library, NumPy 1.23 and Python 3.10.

`boot.py` starts a process in the target's interpreter, and loads this code from the driver's files. That
process is a `server`, which imports the framework and makes a worker for each connection, or a worker.

Read `main.py` first: it takes batches over a `channel`. `run_case.py` takes one case through its stages:
the upload, the call, the backward and its check's probe. `run_compiled.py` does so for a mode. Nothing here
knows a framework: `framework.py` evaluates the adapter's templates. Nothing here judges either.

`transfer.py` moves a batch to a device and back in a few copies, and `guard_pool.py` and `canaries.py` place
tensors so that a stray access shows. After an exception, a worker copies a tensor to its device and back,
to see whether the context is poisoned. `crash_dump.py` records the stacks of a death. `timer.py` is the
worker of `fuzzops bench`. `tracer.py` notes, on
request, what a case calls in turn.
"""
