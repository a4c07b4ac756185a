"""What a result should be: ball arithmetic, error bounds, and the references of cases and graphs."""
