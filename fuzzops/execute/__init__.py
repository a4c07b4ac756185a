"""The driver's side of running a case: servers, workers, timeouts and environments."""
