"""A kernel and its reference that were given to `fuzzops.check` as objects."""

import sys
from dataclasses import replace
from pathlib import Path
from types import ModuleType

from fuzzops.core.errors import FuzzopsError
from fuzzops.core.user_files import UserFile, explained
from fuzzops.kernels import decorator
from fuzzops.kernels.formats.origin import ORIGIN, Origin
from fuzzops.runners import pickled


def module_of(source: UserFile) -> ModuleType:
    """The file `source.packed` is the run's own. It has the objects, and then the declaration."""
    sys.path[:0] = [source.folder, *source.path]
    name, *texts = Path(source.packed).read_text().split()
    try:
        (kernel, reference), declaration = (pickled.unpacked(text, source.module) for text in texts)
    except Exception as error:
        raise FuzzopsError(f"{source.shown} cannot be imported: {explained(error, source.file)}") from error
    declaration = replace(declaration, statement=replace(declaration.statement, reference=reference))
    made = f"unpacked({texts[0]!r}, {source.module!r})"
    module = ModuleType(name)
    origin = Origin(name, f"(given := {made})[0]", "given[1]", pickled.__name__)
    vars(module).update({name: decorator.marked(declaration, kernel), ORIGIN: origin})
    return module
