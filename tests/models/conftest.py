import json
from contextlib import ExitStack, closing
from functools import cache
from types import SimpleNamespace

import onnx
import pytest
import typer

from fuzzops.cli.model import model
from fuzzops.core.backend import Backend
from fuzzops.execute.server_pool import ServerPool
from fuzzops.models import checker

QUICK = {"seed": 1, "samples": 3, "repeats": 1, "threads": [1], "predictors": 1}


@pytest.fixture
def onnx_file(tmp_path):
    """Saves a graph in ONNX's text form, with arrays as its weights."""

    def save(graph, **weights):
        parsed = onnx.parser.parse_model(f'<ir_version: 9, opset_import: ["": 19]> model {graph}')
        parsed.graph.initializer.extend(onnx.numpy_helper.from_array(v, name) for name, v in weights.items())
        onnx.save(parsed, tmp_path / "model.onnx")
        return tmp_path / "model.onnx"

    return save


@pytest.fixture(scope="module")
def lasting_server_pool():
    """Stands for `ServerPool`, and keeps its real servers for the next test: they are slow to start."""
    with ExitStack() as cleanup:
        started = cache(
            lambda imports: cleanup.enter_context(closing(ServerPool(backends=[Backend(imports=imports)])))
        )
        yield lambda backends: SimpleNamespace(
            live_target=started(backends[0].imports).live_target, close=lambda: None
        )


@pytest.fixture
def examine(tmp_path, monkeypatch, lasting_server_pool):
    """Runs the command in this process. Returns its JSON report, with the exit status as `status`."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(checker, "ServerPool", lasting_server_pool)

    def run(path, **options):
        with pytest.raises(typer.Exit) as ending:
            model(path, **QUICK | options, json=tmp_path / "report.json")
        return json.loads((tmp_path / "report.json").read_text()) | {"status": ending.value.exit_code}

    return run
