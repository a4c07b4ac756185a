"""The types that every stage shares: case, op, dtype, target, outcome and finding."""
