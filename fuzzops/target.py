"""Where a case runs: `framework[:device][/mode][@env]`."""

import re
from dataclasses import dataclass

from fuzzops.errors import UsageError

ENVIRONMENT_NAME = r"[A-Za-z0-9][A-Za-z0-9_.-]*"
_SYNTAX = re.compile(
    r"(?P<framework>[A-Za-z][\w-]*)(?::(?P<device>[a-z]+(?::\d{1,4})?))?(?:/(?P<mode>\w+))?"
    rf"(?:@(?P<env>{ENVIRONMENT_NAME}))?",
    re.ASCII,
)


@dataclass(frozen=True)
class Target:
    framework: str
    device: str = "cpu"
    mode: str = "eager"
    env: str = ""

    @staticmethod
    def parse(text: str) -> "Target":
        match = _SYNTAX.fullmatch(text)
        if not match:
            raise UsageError(
                f"{text!r} is not a target. Write framework[:device][/mode][@env], as in torch:cuda:1."
            )
        return Target(**{key: value for key, value in match.groupdict().items() if value})

    @property
    def device_kind(self) -> str:
        return self.device.partition(":")[0]

    @property
    def kind(self) -> "Target":
        """This target without what is no part of a bug's identity: device number and environment."""
        return Target(self.framework, self.device_kind, self.mode)

    def __str__(self) -> str:
        device = "" if self.device == "cpu" else f":{self.device}"
        mode = "" if self.mode == "eager" else f"/{self.mode}"
        return self.framework + device + mode + (f"@{self.env}" if self.env else "")
