"""The planted bugs, one module for each kind.

They were written without sight of the strategies. The weights of long reduced axes and of 0-d operands were
then raised with them in view.
"""

import importlib
import pkgutil

from kernels.bugs.bug import Bug, declared_in

BUGS: dict[str, Bug] = declared_in(
    *(importlib.import_module(f"{__name__}.{module.name}") for module in pkgutil.iter_modules(__path__))
)
