"""`fuzzops bench`: times the calls of a workload where their results are right."""
