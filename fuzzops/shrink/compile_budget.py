"""Which steps of shrinking are worth a compilation, where that takes seconds. New values need none."""

from collections import defaultdict

from fuzzops.core.case import Case
from fuzzops.core.features import features

_TRIES = 3
_HALVING = "half of the elements"


def _structure(case: Case) -> object:
    tensors = [(t.dtype, t.shape, t.strides, t.offset, t.requires_grad) for t in case.tensors.values()]
    weights = [case.tensors[name].values.tobytes() for name in case.compile_options.stored]
    return case.calls, case.compile_options, tensors, weights


class CompileBudget:
    """A step must take a feature or half of the elements away. What has held out a few times is needed."""

    def __init__(self) -> None:
        self._refusals = defaultdict[str, float](float)

    def _gains(self, case: Case, best: Case) -> frozenset[str]:
        return features(best) - features(case) or frozenset([_HALVING] * (2 * case.elements <= best.elements))

    def allows(self, case: Case, best: Case) -> bool:
        if _structure(case) == _structure(best):
            return True
        gains = self._gains(case, best)
        return bool(gains) and all(self._refusals[gain] < _TRIES for gain in gains)

    def record(self, case: Case, best: Case, fails: bool) -> None:
        if fails:
            self._refusals[_HALVING] = 0
        elif _structure(case) != _structure(best):
            # Of several features that went together, any may be the one that is needed.
            gains = self._gains(case, best)
            for gain in gains:
                self._refusals[gain] += 1 / len(gains)
