import json

import numpy as np

from fuzzops.core import catalogue
from fuzzops.corpus import entry_format
from fuzzops.generate.cases import Generator
from fuzzops.generate.crossover import Crossover

ENTRY = {
    "format": 1,
    "title": "abs is wrong for 1234",
    "state": "open",
    "severity": "wrong",
    "target": "paddle",
    "version": "3",
    "check": "forward",
    "symptom": "gives a wrong result",
    "trigger": ["large values"],
    "case": {
        "tensors": {"x": {"dtype": "float32", "shape": [1], "values": [1234]}},
        "calls": [{"op": "abs", "args": {"x": {"tensor": "x"}}}],
    },
}


def test_an_entry_leads_to_its_sibling_in_a_related_op_on_another_target(project):
    project.plant("magic")
    options = "--target planted --op neg --dtype float32"
    assert project.fuzz(options)["findings"] == []
    project.write("corpus/abs/aaaaaaaaaaaa/case.json", json.dumps(ENTRY))
    (finding,) = project.fuzz(options)["findings"]
    assert (finding["op"], project.entry(finding)["case"]["tensors"]["x"]["values"]) == ("neg", [1234])


def test_a_run_tells_what_is_fixed(project):
    project.plant("nan", "tail")
    options = "--target planted --op abs --dtype float32"
    found = {finding["title"]: finding["id"] for finding in project.fuzz(options, cases=1500)["findings"]}
    project.plant("tail")
    report, title = project.fuzz(options, cases=20), "abs gives a wrong result (NaN)"
    assert report["fixed"] == [{"id": found[title], "op": "abs", "target": "planted", "title": title}]
    assert (report["replayed"], report["not_replayed"], report["done"].returncode) == (2, 0, 0)
    assert f"fixed  {found[title]}  planted: {title}\n" in report["done"].stdout


def test_a_sibling_asks_only_for_gradients_that_its_op_has(tmp_path):
    x = {"dtype": "float32", "shape": [1], "values": [1], "requires_grad": True}
    call = {"op": "mse_loss", "args": {"x": {"tensor": "x"}, "target": {"tensor": "target"}}}
    case = {"tensors": {"x": x, "target": x}, "calls": [call], "upstream": [1]}
    (tmp_path / "case.json").write_text(json.dumps(ENTRY | {"case": case}))
    crossover = Crossover(rng := np.random.default_rng(0))
    crossover.learn(entry_format.read(tmp_path / "case.json"))
    drawn = Generator(catalogue.ops()["soft_margin_loss"], ["float32"], rng, 1).cases(20)
    mutants = list(crossover.mutants(drawn, [""], True))
    assert any(mutant.elements == 2 for mutant in mutants)
    assert not any(mutant.tensors["target"].requires_grad for mutant in mutants)
