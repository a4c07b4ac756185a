"""What the user asks for: the command line over the project's `[tool.fuzzops]`."""
