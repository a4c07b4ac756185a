"""The file in which the search is kept between runs. It is only a cache: losing it does no harm."""

import json
import os
import uuid
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any

from msgspec import Meta, Struct

from fuzzops.core import documents
from fuzzops.core.documents import Damaged, at_most, convert
from fuzzops.generate.coverage import Record, Records, RefusedFeatures, merged

FORMAT = 1
_MAX_BYTES, _MAX_NAMES = 256 << 20, 1024


class _Foreign(Exception):
    """The file may be of worth to someone, and is left alone."""


_Features = Annotated[str, Meta(pattern=r"\A[0-9a-fA-F]+\Z", description="a hexadecimal number")]
"""A set of features, with a bit for each name in "met"."""
_RefusalFields = Annotated[
    tuple[str, str, _Features, int], Meta(description="[reason, dtype, features, structures]")
]


class _RecordFields(Struct):
    version: str
    structures: int
    met: Annotated[dict[str, _Features], at_most(_MAX_NAMES, "features")]
    refusals: list[_RefusalFields]


class _Header(Struct):
    fuzzops_state: Any


class _StateFields(_Header):
    targets: dict[str, dict[str, _RecordFields]]
    """By kind of target, and op."""


def _encoded(record: Record) -> dict[str, Any]:
    return {
        "version": record.version,
        "structures": record.structures,
        "met": {name: f"{features:x}" for name, features in zip(record.names, record.met, strict=True)},
        "refusals": [
            [refusal.reason, refusal.dtype, f"{refusal.features:x}", refusal.structures]
            for refusal in record.refusals
        ],
    }


def _decoded(fields: _RecordFields) -> Record:
    names = list(fields.met)
    met = [int(features, 16) for features in fields.met.values()]
    refusals = [
        RefusedFeatures(reason, dtype, int(bits, 16), count) for reason, dtype, bits, count in fields.refusals
    ]
    sets = (*met, *(refusal.features for refusal in refusals))
    if any(features.bit_length() > len(names) for features in sets):
        raise Damaged("a set of features has one without a name")
    return Record(fields.version, fields.structures, names, met, refusals)


def _parsed(path: Path) -> Records:
    if not path.is_file() or path.stat().st_size > _MAX_BYTES:
        raise _Foreign(f"it is no regular file of at most {_MAX_BYTES >> 20} MiB")
    text = documents.text(path.read_bytes(), "replace")
    if text.strip() and "fuzzops_state" not in text:
        raise _Foreign("it holds something else")
    document = documents.parse_json(text)
    if (version := convert(document, _Header).fuzzops_state) != FORMAT:
        raise _Foreign(f"it has format {version!r}, and this fuzzops reads format {FORMAT}")
    targets = convert(document, _StateFields).targets.items()
    return {(target, op): _decoded(fields) for target, ops in targets for op, fields in ops.items()}


class State:
    def __init__(self, path: Path | None, notice: Callable[[str], None]) -> None:
        self._path, self._notice = path, notice
        self.learnt: Records = {}

    def _stored(self, notice: Callable[[str], None]) -> Records:
        path = self._path
        try:
            return _parsed(path) if path and path.exists() else {}
        except (_Foreign, OSError) as error:
            self._path = None
            cause = error.strerror if isinstance(error, OSError) else error
            notice(f"the state {path} is neither used nor written: {cause}.")
        except Damaged as error:
            notice(f"the state {path} is damaged, so the search starts afresh: {error}.")
        return {}

    def read(self) -> Records:
        return self._stored(self._notice)

    def update(self, records: Records) -> None:
        for key, record in records.items():
            self.learnt[key] = merged(self.learnt[key], record) if key in self.learnt else record

    def write(self) -> None:
        """What another run has written about other ops and targets in the meantime is kept."""
        records = self._stored(lambda _: None) | self.learnt if self.learnt else {}
        if not (self._path and records):
            return
        targets: dict[str, dict[str, Any]] = {}
        for (target, op), record in sorted(records.items()):
            targets.setdefault(target, {})[op] = _encoded(record)
        draft = self._path.with_name(f".{uuid.uuid4().hex}")
        try:
            draft.parent.mkdir(parents=True, exist_ok=True)
            draft.write_text(json.dumps({"fuzzops_state": FORMAT, "targets": targets}))
            os.replace(draft, self._path)
        except OSError as error:
            self._notice(f"the state {self._path} cannot be written: {error.strerror}.")
            with suppress(OSError):
                draft.unlink()
