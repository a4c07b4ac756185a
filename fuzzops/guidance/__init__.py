"""What decides where the next cases go: the boundaries met so far, and the time that each op has had."""
