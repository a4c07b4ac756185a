"""Which steps of shrinking are worth a compilation, where that takes seconds. New values need none."""

from collections import defaultdict

from fuzzops.core.case import Case
from fuzzops.core.features import features
from fuzzops.shrink.fingerprint import structure

# A step can pass for another reason than the feature that it takes away, so one try says too little.
_TRIES = 3
_HALVING = "half of the elements"


def _needs_compiling(case: Case, best: Case) -> bool:
    """Weights are compiled into the program."""
    return structure(case) != structure(best) or any(
        case.tensors[name].values.tobytes() != best.tensors[name].values.tobytes()
        for name in case.compile_options.stored
    )


def _gains(case: Case, best: Case) -> frozenset[str]:
    if lost := features(best) - features(case):
        return lost
    return frozenset({_HALVING}) if 2 * case.elements <= best.elements else frozenset()


class CompileBudget:
    """A step must take a feature or half of the elements away. What a few steps could not take is needed."""

    def __init__(self) -> None:
        self._refusals = defaultdict[str, float](float)

    def allows(self, case: Case, best: Case) -> bool:
        if not _needs_compiling(case, best):
            return True
        gains = _gains(case, best)
        return bool(gains) and all(self._refusals[gain] < _TRIES for gain in gains)

    def record(self, case: Case, best: Case, fails: bool) -> None:
        if fails:
            self._refusals[_HALVING] = 0
        elif _needs_compiling(case, best):
            # Of several features that went together, any may be the one that is needed.
            gains = _gains(case, best)
            for gain in gains:
                self._refusals[gain] += 1 / len(gains)
