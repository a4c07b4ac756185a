"""The options of a run that are about modes: the size of graphs, and a mode's own switches."""

import re
from collections.abc import Sequence
from typing import Any

from fuzzops.adapters import registry
from fuzzops.adapters.mode import PASSES, Option
from fuzzops.config.names import one_of
from fuzzops.core.errors import UsageError, unknown
from fuzzops.core.target import Target
from fuzzops.engine.settings import MOST_NODES


def nodes(text: str) -> range:
    match = re.fullmatch(r"([0-9]{1,2})(?:-([0-9]{1,2}))?", text.strip())
    low, high = (int(match[1]), int(match[2] or match[1])) if match else (0, 0)
    if not 1 <= low <= high <= MOST_NODES:
        raise UsageError(f"{text!r} is no number of nodes. Give one from 1 to {MOST_NODES}, or a range: 2-5.")
    return range(low, high + 1)


def _options(targets: Sequence[Target]) -> dict[str, Option]:
    return {
        option.name: option
        for target in targets
        for adapter in (registry.adapters() if target.file else [registry.adapter(target.framework)])
        if target.mode in adapter.modes
        for option in adapter.modes[target.mode].options
    }


def choices(
    given: Sequence[str], passes: Sequence[str], targets: Sequence[Target]
) -> dict[str, tuple[Any, ...]]:
    """From settings such as "onednn=true" to the values that may be drawn."""
    options, found = _options(targets), dict[str, tuple[Any, ...]]()
    if passes and PASSES not in options:
        raise UsageError("a pass needs a target that runs passes: paddle/passes or torch/passes.")
    for text in [*given, *(f"{PASSES}={name}" for name in passes)]:
        name, equals, value = (part.strip() for part in text.partition("="))
        if not (equals and value):
            raise UsageError(f"{text!r} is not an option. Write NAME=VALUE.")
        if not options:
            raise UsageError(f"no target has the option {name}.")
        name = one_of("option", name, options)
        values = {str(value).lower(): value for value in options[name].values}
        if not options[name].several and value.lower() not in values:
            raise unknown(f"value of {name}", value, values)
        found[name] = (*found.get(name, ()), value if options[name].several else values[value.lower()])
    return found
