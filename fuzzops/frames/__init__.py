"""Turns the addresses and Python frames of a fault into a stack, and finds the frame that names its bug.

Read `telling.py` first: `stack_of` is the way in. `symbols.py` reads the function at an address from the
library's own tables, and `cxx_names.py` shortens its name. No debugger or other program is run, and nothing
is looked up until a stack is asked for. A worker records a death in `worker/crash_dump.py`. The frames of a
framework that tell nothing are listed in its adapter, as `generic_frames`.
"""
