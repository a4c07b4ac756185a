"""Makes a failing case smaller: one loop, and its passes by what they shrink."""
