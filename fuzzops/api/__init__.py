"""`fuzzops.check` and `fuzzops.check_pass`, which are a run as an assertion, and `fuzzops.record`."""
