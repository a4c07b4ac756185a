"""A corpus: one folder for each finding, `OP/ID/`. Several runs may write to it at once."""

import errno
import glob
import io
import itertools
import os
import shutil
import tempfile
import uuid
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from fuzzops.core import documents
from fuzzops.core.errors import FuzzopsError, UsageError, unknown
from fuzzops.core.finding import BY_USER, Counted, Finding
from fuzzops.corpus import counted, entry_format, sequence_format, unknown_fields, verdicts
from fuzzops.corpus.entry_format import Heading

CASE, REPRODUCER = "case.json", "repro.py"
DEFAULT_CORPUS = Path("corpus")
_LONGEST_NAME = 100


def _contents(
    finding: Finding, reproducer: str, root: Path, replaced: dict[str, Any] | None = None
) -> dict[str, bytes]:
    text, arrays = entry_format.encode(finding, root, replaced)
    contents = {CASE: text.encode(errors="replace"), REPRODUCER: reproducer.encode()}
    for name, array in arrays.items():
        np.save(buffer := io.BytesIO(), array, allow_pickle=False)
        contents[name] = buffer.getvalue()
    return contents


def reproducer_in(folder: Path) -> str:
    """Empty if there is none. A link is not followed, since a report is often published."""
    path = folder / REPRODUCER
    with suppress(OSError):
        if path.is_file() and not path.is_symlink():
            return documents.text(path.read_bytes(), "replace")
    return ""


def _write(path: Path, content: bytes) -> None:
    with path.open("wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())


def _own_files(document: dict[str, Any]) -> set[str]:
    """The names of the files that fuzzops wrote for an entry."""
    cases = [document["case"], *(case for side in sequence_format.SIDES for case in document.get(side) or ())]
    tensors = [tensor for case in cases for tensor in case["tensors"].values() if isinstance(tensor, dict)]
    return {CASE, REPRODUCER, *(str(tensor["file"]) for tensor in tensors if "file" in tensor)}


def _move_aside(path: Path) -> None:
    others = (path.with_stem(f"{path.stem}-{number}") for number in itertools.count(2))
    path.rename(next(other for other in others if not os.path.lexists(other)))


class Corpus:
    def __init__(self, root: Path) -> None:
        self.root = root
        self._folders: dict[str, Path] = {}

    def _unwritable(self, error: OSError) -> FuzzopsError:
        cause = "it is not a folder" if isinstance(error, FileExistsError) else error.strerror
        if error.errno == errno.ELOOP:
            cause = f"{error.filename} is a symbolic link"
        return FuzzopsError(
            f"the corpus {self.root} cannot be written: {cause}. Choose another with --corpus."
        )

    def check_writable(self) -> None:
        try:
            self.root.mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=self.root).close()
        except OSError as error:
            raise self._unwritable(error) from None

    def folder(self, finding: Finding) -> Path:
        return self._folders.get(finding.id, self.root / finding.op[:_LONGEST_NAME] / finding.id)

    def files(self, ids: Sequence[str] = ()) -> list[Path]:
        """The case files of all entries, or of those with the given ids or unique beginnings of ids."""
        paths = [self.root / name for name in sorted(glob.glob(f"*/*/{CASE}", root_dir=self.root))]
        chosen = []
        for wanted in ids:
            named = [path for path in paths if path.parent.name == wanted]
            named = named or [path for path in paths if path.parent.name.startswith(wanted)]
            if not named:
                raise UsageError(f"{self.root}: {unknown('finding', wanted, (p.parent.name for p in paths))}")
            if len(named) > 1:
                raise UsageError(f"{wanted!r} begins {len(named)} ids. Give more of the id.")
            chosen += named
        return list(dict.fromkeys(chosen)) if ids else paths

    def entries(self, damaged: Callable[[UsageError], None], ids: Sequence[str] = ()) -> list[Finding]:
        findings = []
        for path in self.files(ids):
            try:
                findings.append(entry_format.read(path))
                self._folders[path.parent.name] = path.parent
            except UsageError as error:
                damaged(error)
        return findings

    def headings(self, damaged: Callable[[UsageError], None]) -> list[Heading]:
        found = []
        for path in self.files():
            try:
                found.append(entry_format.heading(path))
            except UsageError as error:
                damaged(error)
        return found

    def amend(self, path: Path, changes: Mapping[str, Any]) -> None:
        """Change fields of the case file at `path`, all at once or not at all."""
        draft = path.with_name(f".{uuid.uuid4().hex}")
        try:
            _write(draft, entry_format.amended(path, changes).encode(errors="replace"))
            draft.replace(path)
        except OSError as error:
            draft.unlink(missing_ok=True)
            raise self._unwritable(error) from None

    def decide(self, path: Path, changes: Mapping[str, Any]) -> None:
        """As `amend`, and record the verdicts that are replaced, so that no merge brings them back."""
        self.amend(path, verdicts.with_history(entry_format.fields(path), changes))

    def count(self, entry: Finding, members: Iterable[Counted]) -> None:
        """Record further findings of the bug of `entry`, of which no case is kept."""
        try:
            counted.append(self.folder(entry), members)
        except OSError as error:
            raise self._unwritable(error) from None

    def rewrite(self, finding: Finding, reproducer: str) -> None:
        """Put another case in the place of an entry's.

        Counted members stay, and so do the fields and files that someone has added and the group they chose.
        """
        folder = self.folder(finding)
        draft, old = (folder.with_name(f".{uuid.uuid4().hex}") for _ in range(2))
        replaced = entry_format.fields(folder / CASE)
        own = _own_files(replaced)
        if replaced.get("placed_by") == BY_USER:
            group, why = (replaced.get(key) or "" for key in ("group", "why"))
            finding = replace(finding, group=group, why=why, placed_by=BY_USER)
        try:
            shutil.copytree(
                folder, draft, symlinks=True, ignore=lambda parent, _: own if Path(parent) == folder else ()
            )
            for name, content in _contents(finding, reproducer, self.root, replaced).items():
                if os.path.lexists(draft / name):
                    _move_aside(draft / name)
                _write(draft / name, content)
            folder.rename(old)
            draft.rename(folder)
            shutil.rmtree(old)
        except OSError as error:
            raise self._unwritable(error) from None
        finally:
            if old.exists() and not folder.exists():
                old.rename(folder)
            shutil.rmtree(draft, ignore_errors=True)

    def _repoint(self, entry: str, group: str) -> None:
        """The entries that are in `group` by way of `entry` must stay in it."""
        for path in self.files() if group != entry else ():
            with suppress(UsageError):
                if entry_format.heading(path).group == entry:
                    self.amend(path, {"group": group})

    def remove(self, finding: Finding) -> bool:
        """Unless it has counted members, or someone has placed it or added to it. True if it is gone."""
        folder = self.folder(finding)
        document = entry_format.fields(folder / CASE)
        has_verdict = finding.state != "open" or any(document.get(key) for key in entry_format.VERDICT)
        has_verdict |= document.get("placed_by") == BY_USER
        try:
            has_files = set(os.listdir(folder)) - _own_files(document) - {"__pycache__"}
            if has_verdict or has_files or unknown_fields.find(document, entry_format.FIELDS):
                return False
            self._repoint(folder.name, document.get("group") or folder.name)
            shutil.rmtree(folder.rename(folder.with_name(f".{uuid.uuid4().hex}")))
        except OSError as error:
            raise self._unwritable(error) from None
        return True

    def add(self, finding: Finding, reproducer: str) -> tuple[Finding, bool]:
        """The stored entry for `finding`, and whether it is new. No entry is ever overwritten."""
        return self.add_files(finding, _contents(finding, reproducer, self.root))

    def add_files(self, finding: Finding, contents: Mapping[str, bytes]) -> tuple[Finding, bool]:
        draft = self.root / finding.op[:_LONGEST_NAME] / f".{uuid.uuid4().hex}"
        try:
            draft.mkdir(parents=True)
            for name, content in contents.items():
                (draft / name).parent.mkdir(parents=True, exist_ok=True)
                _write(draft / name, content)
            return self._publish(draft, finding)
        except OSError as error:
            raise self._unwritable(error) from None
        finally:
            shutil.rmtree(draft, ignore_errors=True)

    def _publish(self, draft: Path, finding: Finding) -> tuple[Finding, bool]:
        names = itertools.chain([finding.id], (f"{finding.id}-{number}" for number in itertools.count(2)))
        while True:
            folder = draft.with_name(next(names))
            try:
                draft.rename(folder)
                self._folders[folder.name] = folder
                return replace(finding, id=folder.name), True
            except OSError as error:
                if error.errno not in (errno.ENOTEMPTY, errno.EEXIST, errno.ENOTDIR):
                    raise
            # Another run was first, or a damaged entry has the name.
            with suppress(UsageError):
                if (stored := entry_format.read(folder / CASE)).identity == finding.identity:
                    return stored, False
