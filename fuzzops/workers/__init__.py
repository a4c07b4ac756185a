"""The processes that run cases, and the interpreters that they live in."""
