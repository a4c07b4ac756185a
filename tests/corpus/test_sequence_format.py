import json
from dataclasses import replace

import numpy as np
import pytest

from fuzzops.core.errors import UsageError
from fuzzops.core.finding import CallSequence, Finding, Identity, Rate, Signature
from fuzzops.core.target import Target
from fuzzops.corpus import entry_format
from fuzzops.corpus.store import Corpus


@pytest.fixture
def stored(call, tmp_path):
    """Each of its three cases has too many values to stand in the document."""
    before, case, after = (call("abs", x=np.random.default_rng(seed).random(5000)) for seed in range(3))
    identity = Identity(Signature("abs", Target("torch"), "forward", "hangs"), frozenset({"several calls"}))
    finding = Finding(identity.id, identity, "crash", "t", case, Target("torch"), "1", "", "")
    finding = replace(finding, sequence=CallSequence((before,), 40, (after,)), rate=Rate(1, 4))
    corpus = Corpus(tmp_path)
    corpus.add(finding, "")
    return finding, corpus.files()[0]


def test_every_call_and_the_rate_come_back(stored):
    finding, path = stored
    read = entry_format.read(path)
    ours, theirs = ((*f.sequence.before, f.case, *f.sequence.after) for f in (finding, read))
    assert all(a.tensors["x"].same_as(b.tensors["x"]) for a, b in zip(ours, theirs, strict=True))
    assert (read.sequence.repeats, read.rate) == (40, Rate(1, 4))


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"repeats": 10**9}, '"repeats" must be a whole number from 1 to 100,000'),
        ({"before": [1]}, 'each item of "before" must be an object, not 1'),
        ({"after": [{}] * 65}, '"after" is past the limit of 64 cases'),
        ({"rate": {"failed": 1}}, '"runs" is missing'),
    ],
)
def test_a_damaged_field_is_named(stored, fields, message):
    path = stored[1]
    path.write_text(json.dumps(json.loads(path.read_text()) | fields))
    with pytest.raises(UsageError, match=message):
        entry_format.read(path)
