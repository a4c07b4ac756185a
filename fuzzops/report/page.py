"""The report as one page. It holds its data as JSON, and its scripts put text into the page only as text."""

import base64
import hashlib
import json
import re
from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path

from fuzzops.report.page_data import Item, page_data
from fuzzops.report.saved_runs import SavedRun

_SCRIPTS = (
    *("elements", "address", "forms", "outcome", "list", "picture", "detail"),
    *("matrix", "features", "charts", "main"),
)
"""They become one script, in this order. A page that is opened as a file cannot import modules."""


def _asset(name: str) -> str:
    return (files(__package__) / "assets" / name).read_text("utf-8")


def _digest(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"


def page(items: Sequence[Item], runs: Sequence[SavedRun], corpus: Path, flags: Sequence[str] = ()) -> str:
    style = _asset("page.css")
    script = "\n".join(['"use strict";', *(_asset(f"{name}.js") for name in _SCRIPTS)])
    data = json.dumps(page_data(items, runs, corpus, flags), separators=(",", ":"))
    parts = {
        "policy": f"default-src 'none'; style-src {_digest(style)}; script-src {_digest(script)}",
        "style": style,
        "script": script,
        # Nothing in it can then end its element.
        "data": data.replace("<", "\\u003c"),
    }
    return re.sub(r"\{\{(\w+)\}\}", lambda found: parts[found[1]], _asset("page.html"))
