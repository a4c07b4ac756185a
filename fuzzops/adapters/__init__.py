"""Frameworks, each described as data: how it spells the ops, and where it differs on purpose."""
