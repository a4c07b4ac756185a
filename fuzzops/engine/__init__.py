"""The fuzzing loop: generate, judge, shrink, identify. It emits events and never prints."""
