"""The checks that turn an outcome into a verdict."""
