"""Sources of cases, and the guidance that steers them."""
