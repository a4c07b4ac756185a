"""Whole saved models, compared across the settings of their inference engine."""
