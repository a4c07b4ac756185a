"""Consumers of events: the console, JSON and JUnit XML."""
