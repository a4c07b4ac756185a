"""A run on a Ray cluster: a `Node` on each machine, all of which report to one driver.

Every node has all of the ops, and a stream of cases of its own. So no work is lost with a node, and one
that joins later can start at once. Only the driver's machine holds the corpus.
"""

import importlib
import itertools
import os
import secrets
import signal
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from site import getuserbase
from typing import Any, NamedTuple

from fuzzops.core import catalogue
from fuzzops.core.errors import FuzzopsError
from fuzzops.core.finding import Finding
from fuzzops.engine.events import Aborted, Found, Notice
from fuzzops.engine.job import PriorState
from fuzzops.engine.node import Node
from fuzzops.engine.settings import Settings
from fuzzops.engine.stats import Tally
from fuzzops.execute.sizing import most_jobs
from fuzzops.execute.worker_handle import Interrupted

LOCAL = "local"
_GATHERING_SECONDS = 0.2
"""For which one poll collects messages, so that the driver gets a few replies a second from each node."""
_DISCOVERY_SECONDS = 5.0
"""Between two looks for nodes that have joined. Each is a request to the cluster's head."""
_CLOSING_SECONDS = 2.0
"""For the nodes to end their processes. One that is lost never answers."""
_LONGEST_CAUSE = 200
"""Characters of Ray's error, which becomes part of a one-line message."""
# Ray reads the first as it is imported. Despite its name, it keeps a new cluster on loopback on Linux too.
_PRIVATE = {"RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0", "RAY_USAGE_STATS_ENABLED": "0"}


@contextmanager
def private_start(folder: Path) -> Iterator[None]:
    """In this, a new cluster listens on loopback, and reports to nobody.

    Even with its statistics off, Ray asks the clouds' metadata services where it is, unless the home
    folder has a cluster's config.
    """
    (folder / "ray_bootstrap_config.yaml").write_text("{}")
    before = dict(os.environ)
    os.environ.setdefault("RAY_AUTH_TOKEN", secrets.token_hex(32))
    os.environ.update(_PRIVATE, PYTHONUSERBASE=getuserbase(), HOME=str(folder))
    try:
        yield
    finally:
        os.environ.clear()
        os.environ.update(before)


class NodeConfig(NamedTuple):
    settings: Settings
    prior: PriorState
    sources: Sequence[catalogue.Source]
    folder: str
    """The driver's working directory, which the user's files are named from."""
    home: str
    """The user's, where the cluster was started with another."""
    deadline: float
    """By the calendar, since a node may wait for its resources, and monotonic clocks differ."""


def _shifted(message: Any, seconds: float) -> Any:
    """A finding's time travels as its age."""
    if isinstance(message, Found):
        return replace(message, detected=message.detected + seconds)
    if isinstance(message, Tally):
        for key, open_failures in message.open_failures.items():
            message.open_failures[key] = open_failures and open_failures._replace(
                entry=_shifted(open_failures.entry, seconds)
            )
    return message


class RayNode:
    """A `Node` as a Ray actor, which the driver polls."""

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
            _shifted(message, -time.monotonic()) for message in messages if not isinstance(message, Tally)
        )
        return [*others, _shifted(total, -time.monotonic())], is_busy, failure

    def add_known(self, finding: Finding) -> None:
        if self._node:
            self._node.add_known(finding)

    def end(self) -> None:
        if self._node:
            self._node.end()

    def close(self) -> None:
        if self._node:
            self._node.close()


class Cluster:
    """Has the methods of `Node`."""

    def __init__(
        self,
        settings: Settings,
        deadline: float,
        prior: Callable[[], PriorState],
        interrupted: Callable[[], bool],
    ) -> None:
        self._settings, self._deadline, self._prior = settings, deadline, prior
        self._interrupted, self._stack = interrupted, ExitStack()
        self._ray: Any = None
        self._ray_nodes: dict[str, Any] = {}
        self._polls: dict[Any, str] = {}
        """The node of each poll that is not answered yet."""
        self._known: list[Finding] = []
        self._last_discovery, self._numbers = 0.0, itertools.count()

    @property
    def is_busy(self) -> bool:
        return bool(self._polls)

    def _connect(self) -> None:
        address = self._settings.ray
        with ExitStack() as starting:
            if address == LOCAL:
                folder = self._stack.enter_context(tempfile.TemporaryDirectory(prefix="fuzzops-"))
                starting.enter_context(private_start(Path(folder)))
            try:
                self._ray = importlib.import_module("ray")
            except ImportError:
                raise FuzzopsError("--ray needs Ray. Install it with: pip install ray") from None
            # Ray would end the process on SIGTERM, without the run's reports.
            starting.callback(signal.signal, signal.SIGTERM, signal.getsignal(signal.SIGTERM))
            own = {"include_dashboard": False} if address == LOCAL else {}
            try:
                self._ray.init(address, logging_level="error", log_to_driver=False, **own)
            except (ConnectionError, ValueError, RuntimeError) as error:
                raise FuzzopsError(f"there is no Ray cluster at {address}: {error}") from None
        self._stack.callback(self._ray.shutdown)

    def _new_nodes(self) -> list[tuple[str, int, int]]:
        """Those that can take the targets, each with the cores and GPUs to ask it for."""
        kinds = {target.device_kind for target in (*self._settings.targets, *self._settings.baselines)}
        found = []
        for node in self._ray.nodes():
            cores, gpus = (int(node["Resources"].get(name, 0)) for name in ("CPU", "GPU"))
            gpus = 0 if kinds == {"cpu"} else gpus
            suits = node["Alive"] and cores and (gpus or "cuda" not in kinds)
            if suits and node["NodeID"] not in self._ray_nodes:
                found.append(
                    (node["NodeID"], min(self._settings.jobs or most_jobs(cores, gpus), cores), gpus)
                )
        return found

    def _start_nodes(self, nodes: list[tuple[str, int, int]]) -> None:
        self._last_discovery = time.monotonic()
        pinned = importlib.import_module("ray.util.scheduling_strategies").NodeAffinitySchedulingStrategy
        for place, (node, jobs, gpus) in enumerate(nodes):
            stream = (*self._settings.stream, next(self._numbers))
            settings = replace(self._settings, most_jobs=jobs, stream=stream)
            settings = settings.with_cases_of(place, len(nodes)).with_calls_of(place, len(nodes))
            stored = self._prior()
            config = NodeConfig(
                settings,
                stored._replace(findings=[*stored.findings, *self._known]),
                catalogue.sources(settings.all_ops or settings.ops),
                os.getcwd(),
                os.path.expanduser("~") if settings.ray == LOCAL else "",
                time.time() + self._deadline - time.monotonic(),
            )
            resources = {"num_cpus": jobs, "num_gpus": gpus, "scheduling_strategy": pinned(node, soft=False)}
            self._ray_nodes[node] = self._ray.remote(**resources)(RayNode).remote(config)
            self._polls[self._ray_nodes[node].poll.remote()] = node

    def start(self) -> Iterator[object]:
        self._connect()
        if not (nodes := self._new_nodes()[: self._settings.max_cases]):
            needs_gpu = any(target.device_kind == "cuda" for target in self._settings.targets)
            needs = "a core and a GPU" if needs_gpu else "a core"
            raise FuzzopsError(f"no node of the Ray cluster has {needs}.")
        self._start_nodes(nodes)
        yield from ()

    def add_known(self, finding: Finding) -> None:
        self._known.append(finding)
        for node in self._polls.values():
            self._ray_nodes[node].add_known.remote(finding)

    def end(self) -> None:
        for node in self._polls.values():
            self._ray_nodes[node].end.remote()

    def poll(self, timeout: float) -> Iterator[object]:
        is_open = not (self._settings.max_cases or self._interrupted())
        if is_open and time.monotonic() > self._last_discovery + _DISCOVERY_SECONDS:
            self._start_nodes(self._new_nodes())
        self._ray.wait(list(self._polls), timeout=timeout)
        for poll in self._ray.wait(list(self._polls), num_returns=len(self._polls), timeout=0)[0]:
            node = self._polls.pop(poll)
            try:
                messages, is_busy, failure = self._ray.get(poll)
            except self._ray.exceptions.RayError as error:
                cause = str(error).strip().rpartition("\n")[2][:_LONGEST_CAUSE]
                if not self._polls:
                    raise FuzzopsError(f"the last node of the Ray cluster was lost: {cause}") from None
                yield Notice(f"the node {node[:8]} was lost, and the run goes on without it: {cause}")
                continue
            if is_busy:
                self._polls[self._ray_nodes[node].poll.remote()] = node
            for message in messages:
                # Every node has all of the ops, so the others do what is lost with one.
                if isinstance(message, Aborted) and message.was_killed and set(self._polls.values()) - {node}:
                    message = Notice(f"on the node {node[:8]}, {message.reason}")
                yield _shifted(message, time.monotonic())
            if failure and not self._polls:
                raise failure
            if failure:
                yield Notice(f"the node {node[:8]} has left the run: {failure}")

    def close(self) -> None:
        with self._stack, suppress(Exception):
            closed = [ray_node.close.remote() for ray_node in self._ray_nodes.values()]
            self._ray.wait(closed, num_returns=len(closed), timeout=_CLOSING_SECONDS)
