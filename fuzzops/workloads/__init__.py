"""Real calls from the files of Paddle's teams, as calls of the catalogue."""
