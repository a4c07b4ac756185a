"""The rules for ATen's recurrent layers and fused optimisers."""

from fuzzops.workloads.aten.by_name import Rule

ON_LISTS = ()
RULES: dict[str, Rule] = {}
