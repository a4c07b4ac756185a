"""A `Node` as a Ray actor, which the driver polls."""

import os
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

from fuzzops.core import catalogue
from fuzzops.core.errors import FuzzopsError
from fuzzops.core.finding import Finding
from fuzzops.core.user_files import UserFile
from fuzzops.engine.events import Found
from fuzzops.engine.job import PriorState
from fuzzops.engine.node import Node
from fuzzops.engine.settings import Settings
from fuzzops.engine.stats import Tally
from fuzzops.execute.worker_handle import Interrupted

_GATHERING_SECONDS = 0.2
"""For which one poll collects messages, so that the driver gets a few replies a second from each node."""


class NodeConfig(NamedTuple):
    settings: Settings
    prior: PriorState
    sources: Sequence[UserFile]
    folder: str
    """The driver's working directory, which the user's files are named from."""
    home: str
    """The user's, where the cluster was started with another."""
    deadline: float
    """By the calendar, since a node may wait for its resources, and monotonic clocks differ."""


def shifted(message: Any, seconds: float) -> Any:
    """A finding's time travels as its age."""
    if isinstance(message, Found):
        return replace(message, detected=message.detected + seconds)
    if isinstance(message, Tally):
        for key, open_failures in message.open_failures.items():
            message.open_failures[key] = open_failures and open_failures._replace(
                entry=shifted(open_failures.entry, seconds)
            )
    return message


class RayNode:
    def __init__(self, config: NodeConfig) -> None:
        self._config = config
        with suppress(OSError):
            os.chdir(config.folder)
        if config.home:
            os.environ["HOME"] = config.home
        self._node: Node | None = None

    def _started(self) -> Node:
        config = self._config
        for source in config.sources:
            catalogue.load(source)
        deadline = time.monotonic() + config.deadline - time.time()
        return Node(config.settings, deadline, lambda: config.prior, lambda: time.monotonic() > deadline)

    def _gather(self, messages: list[object]) -> None:
        """A finding leaves at once, so that it is not lost with the node."""
        if not self._node:
            self._node = self._started()
            messages += self._node.start()
        until = time.monotonic() + _GATHERING_SECONDS
        while self._node.is_busy and (left := until - time.monotonic()) > 0:
            for message in self._node.poll(left):
                messages.append(message)
                until = 0 if isinstance(message, Found) else until

    def poll(self) -> tuple[list[object], bool, FuzzopsError | None]:
        """What has happened, whether more will, and why not."""
        messages: list[object] = []
        failure, is_busy, total = None, False, Tally()
        try:
            self._gather(messages)
            is_busy = bool(self._node and self._node.is_busy)
        except FuzzopsError as error:
            failure = error
        except Interrupted:
            pass
        if not is_busy:
            self.close()
        for message in messages:
            if isinstance(message, Tally):
                total.add(message)
        others = (
            shifted(message, -time.monotonic()) for message in messages if not isinstance(message, Tally)
        )
        return [*others, shifted(total, -time.monotonic())], is_busy, failure

    def add_known(self, finding: Finding) -> None:
        if self._node:
            self._node.add_known(finding)

    def end(self) -> None:
        if self._node:
            self._node.end()

    def close(self) -> None:
        if self._node:
            self._node.close()
