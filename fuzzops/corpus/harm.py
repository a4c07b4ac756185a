"""How much harm a finding does, which decides what is shown first. Its severity decides the exit status."""

from enum import IntEnum

from fuzzops.checks import symptoms
from fuzzops.core import probes, triggers
from fuzzops.core.finding import CONFIRMED, SEVERITIES, evidence_in
from fuzzops.corpus.entry_format import Heading

_HIGH_RANK = "rank 7+"
"""Rank 5 is that of a batch of volumes, and so is ordinary."""


class Harm(IntEnum):
    """The worst first."""

    MEMORY = 0
    SILENT = 1
    MEMORY_IN_A_CORNER = 2
    FAILS = 3
    INVALID_CRASHES = 4
    PROVISIONAL = 5
    CORNER = 6
    INVALID_PASSES = 7
    SLIGHT = 8
    STRICT = 9

    @property
    def tier(self) -> int:
        """The first two are as bad as each other, so that neither crowds the other off the first screen."""
        return max(self, Harm.SILENT)

    @property
    def label(self) -> str:
        return _LABELS[self]


_LABELS = {
    Harm.MEMORY: "damages memory",
    Harm.SILENT: "silently wrong",
    Harm.MEMORY_IN_A_CORNER: "damages memory in a corner",
    Harm.FAILS: "valid call fails",
    Harm.INVALID_CRASHES: "invalid call crashes",
    Harm.PROVISIONAL: "not confirmed",
    Harm.CORNER: "corner case",
    Harm.INVALID_PASSES: "invalid call passes",
    Harm.SLIGHT: "slight error",
    Harm.STRICT: "strict profile only",
}


def _damages_memory(heading: Heading) -> bool:
    effect = symptoms.parse(heading.symptom).effect
    changes_an_input = heading.check == probes.PURITY and effect == "other" and heading.severity != "crash"
    return effect == "writes" or heading.symptom == symptoms.STRAY_ACCESS or changes_an_input


def harm(heading: Heading) -> Harm:
    if symptoms.parse(heading.symptom).is_strict:
        return Harm.STRICT
    if heading.severity == "inexact":
        return Harm.SLIGHT
    if evidence_in(heading.trigger) != CONFIRMED:
        # It has not been shrunk, so its trigger does not say whether it needs a corner.
        return Harm.PROVISIONAL
    if heading.check == probes.INVALID or any(map(probes.is_invalid, heading.trigger)):
        return Harm.INVALID_CRASHES if heading.severity == "crash" else Harm.INVALID_PASSES
    is_corner = (
        heading.severity == "edge" or triggers.is_edge(heading.trigger) or _HIGH_RANK in heading.trigger
    )
    if _damages_memory(heading):
        return Harm.MEMORY_IN_A_CORNER if is_corner else Harm.MEMORY
    if is_corner:
        return Harm.CORNER
    symptom = symptoms.parse(heading.symptom)
    is_of_draws = (heading.check, symptom.effect, heading.severity) == (probes.DISTRIBUTION, "other", "wrong")
    return Harm.SILENT if symptom.is_of_a_result or is_of_draws else Harm.FAILS


def rank(heading: Heading) -> tuple[int, int, bool, int, Harm, str, str]:
    """A key to sort by. Within a tier and a severity, a wrong dtype comes last and a plain trigger first."""
    done = harm(heading)
    return (
        done.tier,
        0 if done <= Harm.SILENT else SEVERITIES.index(heading.severity),
        symptoms.parse(heading.symptom).aspect == "dtype",
        len(triggers.notable(heading.trigger)),
        done,
        heading.op,
        heading.id,
    )
