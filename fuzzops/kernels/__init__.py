"""A user's kernels: finding them in a file, matching them to ops, and keeping to what they support."""
