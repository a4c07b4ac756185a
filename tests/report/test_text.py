from dataclasses import replace
from pathlib import Path

import pytest

from fuzzops.corpus import entry_format
from fuzzops.report.text import why_not_rounding

ENTRY = min((Path(__file__).parents[1] / "corpus/released/corpus").glob("*/*/case.json"))


@pytest.mark.parametrize(
    ("check", "symptom", "words"),
    [
        ("forward", "gives a wrong result", "The bound is worked out"),
        ("forward", "gives a result of the wrong shape", "the form of the result"),
        ("forward", "raises ValueError: no", "does not return"),
        ("differential", "gives a different gradient", "the other target's"),
        ("differential", "gives a result of a different dtype", "the form of the result"),
        ("determinism", "gives a result that varies", "The same call"),
        ("purity", "changes an input", "Memory is changed"),
        ("invalid", "dies with SIGFPE", "not valid"),
    ],
)
def test_why_it_is_not_rounding(check, symptom, words):
    finding = entry_format.read(ENTRY)
    signature = finding.identity.signature._replace(check=check, symptom=symptom)
    identity = replace(finding.identity, signature=signature)
    assert words in why_not_rounding(replace(finding, identity=identity, severity="wrong", picture=None))
