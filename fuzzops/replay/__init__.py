"""Runs stored findings again, and brings them up to date."""
