"""The driver's side of running a case: servers, workers, timeouts and environments.

Read `executor.py` first. It sends a batch to each target's worker, computes the references meanwhile, and
has the checks judge the outcomes. A failure is then put down to the plainest mode that shows it
(`mode_blame.py`), and may be excused by a `baseline` or by a vendor's `deviations`.

`server_pool.py` starts a server for each framework, mode or file of kernels. A server imports its framework
once, so a crashed worker on the CPU is replaced by a fork in milliseconds. A worker on a GPU is a fork only
if its adapter says `forks_on_gpu` and a fork passes `self_test.py`. Otherwise it is a new interpreter, as
on a vendor's device and for an op that hangs only in a fork (`fork_fallback.py`).

`batches.py` first has a batch run *quickly*, with many outcomes in each message. If the worker is lost, the
rest runs again *stepwise*, with a message for each stage of each case, which pins the death on one. That op
then stays stepwise, as programs and shrinking always are. `timeouts.py` says when silence is a hang.

For a mode, `packing.py` puts many cases side by side into one compilation.
"""
