"""`fuzzops.check` and `fuzzops.check_pass`: a run as an assertion in a test."""
