"""The options of a command: from its flags, else from the project's config, else their defaults."""

import os
import re
import secrets
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from fuzzops.adapters import op_names
from fuzzops.checks.registry import CHECKS
from fuzzops.config import backends, modes, names, passes, project, runner, workloads
from fuzzops.config.names import among, one_of
from fuzzops.core import catalogue, dtypes
from fuzzops.core.backend import Backend
from fuzzops.core.errors import UsageError
from fuzzops.core.finding import SEVERITIES
from fuzzops.core.limits import PROFILES, Limits
from fuzzops.core.probes import LONG
from fuzzops.core.target import Target
from fuzzops.core.user_files import UserFile
from fuzzops.corpus import shipped
from fuzzops.corpus.store import DEFAULT_CORPUS, Corpus
from fuzzops.engine.settings import Settings, chosen_ops
from fuzzops.execute import server_pool
from fuzzops.workloads.reading import Workload

DEFAULT_BUDGET = "1m"
SIZES = ("small", "large")
_MOST_JOBS = 256
_NUMBER = r"(\d{1,9}(?:\.\d+)?)"
_UNITS = ("h|hrs?|hours?", "m|mins?|minutes?", "s|secs?|seconds?")
_BUDGET = re.compile(
    r"\s*".join(rf"(?:{_NUMBER}\s*(?:{unit}))?" for unit in _UNITS), re.ASCII | re.IGNORECASE
)

Options = Mapping[str, Any]


def parse_budget(text: str) -> float:
    match = _BUDGET.fullmatch(text.strip())
    hours, minutes, rest = (float(part or 0) for part in match.groups()) if match else (0.0, 0.0, 0.0)
    seconds = 3600 * hours + 60 * minutes + rest
    if not seconds:
        raise UsageError(
            f"{text!r} is not a budget. Give a time above zero with its unit: 90s, 10m, 1h or 1h30m."
        )
    return seconds


def load_ops(texts: Sequence[str]) -> list[str]:
    """Globs, with the names of its ops in place of each file. Those files are imported."""
    here = (os.getcwd(),)
    # First, since another of the texts may name an op of a file.
    files = {text: catalogue.load(UserFile.of_file(text, here)) for text in texts if text.endswith(".py")}
    return [glob for text in texts for glob in files.get(text) or [op_names.resolve(text)]]


def gathered(flags: Options, start: Path | None = None) -> dict[str, Any]:
    """A flag replaces the config's value. The config's files of ops are loaded all the same."""
    configured = project.configured(start)
    given = {key: value for key, value in flags.items() if value not in (None, [])}
    for key in given.keys() & project.WITH_PATHS:
        given[key] = names.split_paths(map(str, given[key]))
    if "import" in given:
        given["import"] = [backends.module(name, Path()) for name in given["import"]]
    if "pass" in given:
        given["pass"] = [passes.parse(text, Path()) for text in given["pass"]]
    for layer in (configured, given):
        if "op" in layer:
            layer["op"] = load_ops(layer["op"])
    options = configured | given
    if "backends" in options:
        options["backends"] = [backends.with_op_names(backend) for backend in options["backends"]]
    return options


def backends_of(options: Options) -> tuple[Backend, ...]:
    imports = (*options.get("import", ()), *passes.sources(options.get("pass", ())))
    accuracy = among("accuracy", options.get("accuracy", ()), PROFILES)
    everywhere = [Backend(imports=imports, limits=Limits(accuracy=accuracy))] if imports or accuracy else []
    return (*everywhere, *options.get("backends", ()))


def corpus_path(given: Path | None) -> Path:
    path: Path = given or project.configured().get("corpus", DEFAULT_CORPUS)
    return path


def opened_corpus(given: Path | None, is_shipped: bool = False) -> Corpus:
    if is_shipped:
        if given:
            raise UsageError("give either --corpus or --shipped.")
        return shipped.corpus()
    root = corpus_path(given)
    if not root.is_dir() and (given or root != DEFAULT_CORPUS):
        raise UsageError(f"there is no corpus at {root}: it is not a folder.")
    return Corpus(root)


def targets(texts: Sequence[str]) -> tuple[Target, ...]:
    parsed = names.targets(texts)
    for target in parsed:
        server_pool.check(target)
    return parsed


def kernel_files(options: Options) -> list[Target]:
    return [target for target in names.targets(options.get("target", ())) if target.file]


@dataclass(frozen=True)
class RunOptions:
    settings: Settings
    json: Path | None
    junit: Path | None
    fail_on: str
    html: Path | None
    workload: Workload | None


def _with_calls(settings: Settings, workload: Workload, options: Options) -> Settings:
    if settings.nodes or settings.large:
        raise UsageError("a workload has its own calls and sizes, so it takes neither --nodes nor --size.")
    entries = workloads.narrowed(workload, settings.op_globs, names.dtype_list(options.get("dtype", ())))
    ops = tuple(dict.fromkeys(entry.plan.op for entry in entries))
    calls = {
        "workload": entries,
        "bans": options.get("disable", ()),
        "shows_values": options.get("values", False),
    }
    return replace(settings, ops=ops if settings.ops else (), op_globs=ops, state=None, **calls)


def run_options(options: Options) -> RunOptions:
    for key, least in (("seed", 0), ("max-cases", 1), ("jobs", 1)):
        if options.get(key, least) < least:
            raise UsageError(f"{key} must be at least {least}, not {options[key]}.")
    if options.get("jobs", 1) > _MOST_JOBS:
        raise UsageError(f"jobs must be at most {_MOST_JOBS}, not {options['jobs']}.")
    budget = options.get("budget", None if "max-cases" in options else DEFAULT_BUDGET)
    allowed = names.dtypes_among(options.get("dtype", ())) or dtypes.STORED
    subjects, baselines = targets(options.get("target", ())), targets(options.get("baseline", ()))
    if baselines and not subjects:
        raise UsageError("a baseline needs a --target to be compared with.")
    globs, corpus = tuple(options.get("op", ())), options.get("corpus", DEFAULT_CORPUS)
    settings = Settings(
        ops=() if any(target.file for target in subjects) else chosen_ops(globs, allowed),
        seed=options.get("seed", secrets.randbelow(2**31)),
        corpus=corpus,
        targets=subjects,
        budget=None if budget is None else parse_budget(budget),
        max_cases=options.get("max-cases"),
        dtypes=allowed,
        checks=among("check", options.get("check", ()), CHECKS) or CHECKS,
        jobs=options.get("jobs", 0),
        baselines=baselines,
        backends=backends_of(options),
        op_globs=globs,
        nodes=modes.nodes(options["nodes"]) if "nodes" in options else None,
        choices=modes.choices(options.get("option", ()), passes.names(options.get("pass", ())), subjects),
        state=runner.state(options, corpus),
        large=one_of("size", options.get("size", SIZES[0]), SIZES) == "large",
        sanitizer=runner.sanitizer() if options.get("sanitize") else "",
        ray=options.get("ray", ""),
    )
    if LONG in options.get("check", ()) and not settings.large:
        raise UsageError(f"the check {LONG} needs --size large.")
    workload = workloads.read(options) if "workload" in options else None
    settings = _with_calls(settings, workload, options) if workload else settings
    if "shard" in options:
        settings = settings.part(*runner.shard(options["shard"]))
    fail_on = one_of("severity", options.get("fail-on", SEVERITIES[-1]), SEVERITIES)
    return RunOptions(
        settings, options.get("json"), options.get("junit"), fail_on, options.get("html"), workload
    )
