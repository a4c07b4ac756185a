import json
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fuzzops import strategies as fs
from fuzzops.core import catalogue, dtypes
from fuzzops.core.case import Case
from fuzzops.core.errors import UsageError
from fuzzops.core.finding import Finding, Identity, Signature
from fuzzops.core.target import Target
from fuzzops.core.tensor import Tensor
from fuzzops.corpus import entry_format
from fuzzops.corpus.store import Corpus
from fuzzops.generate.cases import Generator

# Format 1 as it is released. This must open in every later release.
FORMAT_1 = """{
  "format": 1, "title": "t", "state": "open", "severity": "edge", "target": "torch:cuda:1@new",
  "version": "2.13.0", "check": "gradient", "symptom": "gives a wrong gradient", "trigger": ["NaN"],
  "case": {
    "tensors": {
      "x": {"dtype": "float16", "shape": [2, 2], "strides": [1, 2], "offset": 1, "requires_grad": true,
            "ramp": {"start": 1, "step": 2}, "patches": [[3, "nan"]]},
      "mask": {"dtype": "bool", "shape": [2], "fill": true}
    },
    "calls": [{"op": "masked_fill", "args": {"x": {"tensor": "x"}, "mask": {"tensor": "mask"},
                                             "value": {"float": "-inf"}}}],
    "upstream": [1.0, 0.5]
  }
}"""


def finding_of(case):
    identity = Identity(Signature(case.op, Target("torch"), "forward", "fails"), frozenset({"NaN"}))
    return Finding(identity.id, identity, "edge", "ü", case, Target("torch"), "1", "a", "b", {"numpy": "c"})


def stored(case, folder):
    corpus = Corpus(Path(folder))
    finding, _ = corpus.add(finding_of(case), "")
    return corpus.folder(finding) / "case.json"


def essence(case):
    tensors = {
        n: (t.dtype, t.shape, t.strides, t.offset, t.requires_grad, t.values.tobytes())
        for n, t in case.tensors.items()
    }
    return tensors, repr(case.calls), case.upstream, case.probe


def read(tmp_path, content):
    (tmp_path / "case.json").write_bytes(content if isinstance(content, bytes) else content.encode())
    return entry_format.read(tmp_path / "case.json")


def test_format_1(tmp_path):
    finding = read(tmp_path, FORMAT_1)
    np.testing.assert_array_equal(finding.case.args["x"].numpy(), [[1, 3], [5, np.nan]])
    assert (finding.case.args["value"], finding.case.upstream) == (-np.inf, (1.0, 0.5))
    assert str(finding.identity.signature.target) == "torch:cuda"


PROBED = """{
  "format": 1, "title": "t", "state": "open", "severity": "edge", "target": "torch",
  "version": "2.13.0", "check": "invalid", "symptom": "accepts an invalid axis", "trigger": ["invalid axis"],
  "case": {
    "tensors": {"a": {"dtype": "complex64", "shape": [2], "values": [[1, -2], ["nan", 0.5]]}},
    "calls": [{"op": "cat", "args": {"tensors": [{"tensor": "a"}, {"tensor": "a"}], "dim": 1}}],
    "probe": "invalid axis"
  }
}"""


def test_format_1_with_a_probe_complex_values_and_a_list_of_tensors(tmp_path):
    case = read(tmp_path, PROBED).case
    assert (case.probe, list(case.tensors)) == ("invalid axis", ["tensors_0", "tensors_1"])
    assert str(case.args["tensors"][1].values.tolist()) == "[(1-2j), (nan+0.5j)]"


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"probe": "invalid axis"', '"probe": "purity"', "the axis is out of range"),
        ('"dim": 1', '"dim": 0', "breaks no such constraint"),
        ("[1, -2]", "1", "must be .real, imaginary."),
        ('[{"tensor": "a"}, ', '[[{"tensor": "a"}], ', "argument tensors has the wrong type"),
    ],
)
def test_a_damaged_probed_entry_is_named(tmp_path, old, new, cause):
    with pytest.raises(UsageError, match=cause):
        read(tmp_path, PROBED.replace(old, new))


@given(fs.tensors(dtype=fs.dtypes(among=dtypes.ALL)))
def test_tensors_come_back_bit_for_bit(tensor):
    case = Case.of("cast", {"x": tensor, "dtype": "int8"})
    with tempfile.TemporaryDirectory() as folder:
        assert essence(entry_format.read(stored(case, folder)).case) == essence(case)


@pytest.mark.parametrize("op", catalogue.ops())
def test_every_op_s_cases_come_back(op, tmp_path):
    for number, case in enumerate(
        Generator(catalogue.ops()[op], dtypes.ALL, np.random.default_rng(0), 0.5).cases(6)[::12]
    ):
        finding = entry_format.read(stored(case, tmp_path / str(number)))
        assert essence(finding.case) == essence(case)
        assert replace(finding, case=case) == finding_of(case)


@pytest.mark.parametrize(
    ("values", "form"),
    [
        (np.array([0x7FC00001, 0xFFC00000, 0x80000000], "uint32").view("float32"), "values"),
        (np.where(np.arange(10**6) == 5, np.inf, 1).astype("float32"), "fill"),
        (np.arange(10**6, dtype="float32"), "ramp"),
        (np.random.default_rng(0).random(10**5, "float32"), "file"),
    ],
)
def test_each_form_is_exact_and_small(values, form, tmp_path):
    path = stored(Case.of("abs", {"x": Tensor("float32", values)}), tmp_path)
    assert form in json.loads(path.read_text())["case"]["tensors"]["x"]
    assert path.stat().st_size < 1000
    assert entry_format.read(path).case.args["x"].values.tobytes() == values.tobytes()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_byte_order_mark_and_crlf_read_the_same(tmp_path, encoding):
    saved = read(tmp_path, FORMAT_1.replace("\n", "\r\n").encode(encoding))
    assert essence(saved.case) == essence(read(tmp_path, FORMAT_1).case)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"format": 1', '"format": 2', "Upgrade fuzzops"),
        ('"format": 1,', "", '"format" is missing'),
        ('"t"', '"t', "not JSON"),
        ('"t"', "[" * 17 + "]" * 17, "limit of 16 levels"),
        ('"t"', "[" * 10**6, "limit of 16 levels"),
        ('"t"', " " * 2**23, "limit of 8 MiB"),
        ('"shape": [2]', '"shape": [100000, 100000]', "limit of 16,777,216 elements"),
        ('"shape": [2]', '"shape": [0, 1000000000000]', "limit of 16,777,216 elements"),
        ('"shape": [2]', f'"shape": {[1] * 33}', "limit of 32 axes"),
        ("[1, 2]", "[1, 1000000000000]", "limit of 16,777,216 elements"),
        ("[1, 2]", "[0, 1]", "share their place"),
        ('"float16"', '"flaot16"', "Did you mean 'float16'"),
        ('"fill": true', '"values": [true]', "has 1 elements"),
        ('"fill": true', '"file": "../x.npy"', "beside case.json"),
        ('{"float": "-inf"}', '"__import__(0)"', "wrong type"),
        ('"open"', '"closed"', "unknown state"),
    ],
    ids=lambda value: value[:20],
)
def test_damage_is_named(tmp_path, old, new, cause):
    with pytest.raises(UsageError, match=cause) as caught:
        read(tmp_path, FORMAT_1.replace(old, new))
    assert str(tmp_path / "case.json") in str(caught.value)


def test_a_pickle_is_never_loaded(tmp_path):
    np.save(tmp_path / "mask.npy", np.array([True, None]), allow_pickle=True)
    with pytest.raises(UsageError, match=r"mask\.npy cannot be read"):
        read(tmp_path, FORMAT_1.replace('"fill": true', '"file": "mask.npy"'))


def places(node):
    for key in node if isinstance(node, dict) else range(len(node)) if isinstance(node, list) else ():
        yield node, key
        yield from places(node[key])


@pytest.mark.parametrize(
    "junk",
    [None, True, -1, 2**70, 10**400, 1.5, np.nan, "", "x", [], [[]], [-1], {}, {"tensor": []}],
    ids=lambda junk: repr(junk)[:20],
)
def test_junk_in_any_field_is_read_or_refused_clearly(tmp_path, junk):
    refused = 0
    for number in range(len(list(places(json.loads(FORMAT_1))))):
        document = json.loads(FORMAT_1)
        node, key = list(places(document))[number]
        node[key] = junk
        try:
            read(tmp_path, json.dumps(document))
        except UsageError:
            refused += 1
    assert refused > 20


@given(st.binary(max_size=30))
def test_arbitrary_bytes_are_refused(content):
    with tempfile.TemporaryDirectory() as folder, pytest.raises(UsageError):
        read(Path(folder), content)


def test_an_entry_is_never_overwritten(tmp_path, call):
    corpus, finding = Corpus(tmp_path), finding_of(call("abs", x=[1]))
    assert [corpus.add(finding, text)[1] for text in ("first", "second")] == [True, False]
    (corpus.folder(finding) / "case.json").write_text("damaged")
    assert corpus.add(finding, "third")[0].id == f"{finding.id}-2"
    assert [path.read_text() for path in sorted(tmp_path.glob("*/*/repro.py"))] == ["first", "third"]
