"""The fuzzing loop: generate, judge, shrink, identify. It emits events and never prints.

Read `driver.py` first, and then `job.py`.

The *driver* imports no framework. It keeps the time, writes the corpus and the state, and hands the `events`
to the reports. A `node` is one machine's part: it starts the servers and the jobs, and gives each job its
ops. It lives in the driver's process, or in an actor on each machine of a `ray` cluster.

A *job* is a process with a worker for each target. It replays its part of the corpus, and then takes turns
between `search.py`, which runs the batches of `generate`, and `triage`. With each batch it sends its counts
(`stats.py`) and its open failures, so the driver can store those even if the job is killed.

A plain run starts with the first target that is up (`targets.py`). Jobs and servers end when their channel
to the node closes, and a server takes its workers with it. `nothing_checked.py` keeps a run that has judged
nothing from passing.
"""
