"""The `distribution` check: its bounds, and right and wrong kernels for each of its tests."""

import math
from contextlib import closing

import numpy as np
import pytest

from fuzzops.checks import distribution, statistics
from fuzzops.checks.registry import CHECKS
from fuzzops.core import catalogue, probes
from fuzzops.core.target import Target
from fuzzops.execute.executor import Executor
from fuzzops.execute.server_pool import ServerPool
from fuzzops.generate.probing import chances
from fuzzops.reference.expectation import Expectation

DROPOUTS = """
import numpy as np
import torch
import fuzzops

dropout = fuzzops.kernel(like="dropout", dtypes="float32")

def masked(x, p, noise):
    return x * (noise >= p) * (1 / (1 - p) if p < 1 else 0)

def with_backward(noise_in_backward):
    class Dropout(torch.autograd.Function):
        @staticmethod
        def forward(ctx, x, p):
            ctx.p, ctx.noise = p, torch.rand(x.shape)
            return masked(x, p, ctx.noise)

        @staticmethod
        def backward(ctx, g):
            return masked(g, ctx.p, noise_in_backward(ctx.noise)), None

    return dropout(lambda x, p: Dropout.apply(x, p))

right = with_backward(lambda noise: noise)
draws_again_in_backward = with_backward(torch.rand_like)
forgets_to_scale = dropout(lambda x, p: x * (torch.rand(x.shape) >= p))
drops_too_few = dropout(lambda x, p: masked(x, p, torch.rand(x.shape) + 0.05))
shares_a_row = dropout(lambda x, p: masked(x, p, torch.rand(x.shape[-1:])))
has_a_fixed_seed = dropout(lambda x, p: masked(x, p, torch.rand(x.shape, generator=torch.Generator())))

own = torch.Generator()
has_its_own_generator = dropout(lambda x, p: masked(x, p, torch.rand(x.shape, generator=own)))
drops_too_few_by_its_own = dropout(lambda x, p: masked(x, p, torch.rand(x.shape, generator=own) + 0.05))
strictly = fuzzops.kernel(like="dropout", dtypes="float32", strict=True)
ignores_the_seed = strictly(lambda x, p: masked(x, p, torch.rand(x.shape, generator=own)))

@dropout
def repeats_a_block(x, p):
    return masked(x, p, torch.rand(64)[torch.arange(x.numel()) % 64].view(x.shape))

@dropout
def keeps_the_last_column(x, p):
    noise = torch.rand(x.shape)
    noise[..., -1] = 1
    return masked(x, p, noise)
"""

SCALED = """
    @kernel(like="exponential", dtypes="float64", fixed={"lambd": 2.0})
    def exponential(x, lambd):
        return np.random.exponential(1 / lambd if os.environ.get("MENDED") else lambd, x.shape)
"""


@pytest.mark.parametrize(("trials", "chance"), [(40, 0.5), (128, 0.1), (1000, 0.001), (500, 0.93)])
def test_the_surprise_of_a_count_is_never_more_than_its_binomial_tail_allows(trials, chance):
    terms = [math.comb(trials, k) * chance**k * (1 - chance) ** (trials - k) for k in range(trials + 1)]
    bounds = np.exp(-statistics.surprise(np.arange(trials + 1), trials, chance, chance))
    for count, bound in enumerate(bounds):
        tail = sum(terms[count:] if count > trials * chance else terms[: count + 1])
        assert tail <= bound * (1 + 1e-9) + 1e-300
    assert bounds[-1] == pytest.approx(chance**trials)


@pytest.fixture
def symptom(call):
    """Of 128 draws that `sample` makes from a generator, or None."""

    def judged(op, sample, **args):
        (drawn,), rng = Expectation(call(op, of="float64", **args), {}).outputs, np.random.default_rng(0)
        draws = np.array([sample(rng) for _ in range(128)])
        found = next(filter(None, statistics.rejections(drawn.law(), draws)), None)
        return found and found.symptom

    return judged


def sattolo(rng):
    items = np.arange(50)
    for place in range(49, 0, -1):
        other = rng.integers(place)
        items[[place, other]] = items[[other, place]]
    return items


def softmax(logits):
    return np.exp(logits) / np.exp(logits).sum(-1, keepdims=True)


N, WRONG, NEVER = 1000, statistics.WRONG_LAW, statistics.IMPOSSIBLE
LIKE, NEW = {"x": np.ones(N)}, {"shape": (N,), "dtype": "float64"}
WEIGHTS = np.array([0.1, 0.0, 0.2, 0.3, 0.4])
LOGITS = np.tile([0.0, 1.0, 2.0], (100, 1))
WIDE = {"low": 0, "high": 3 << 60, "shape": (N,), "dtype": "int64"}


@pytest.mark.parametrize(
    ("op", "args", "right", "wrong", "expected"),
    [
        ("rand", NEW, lambda r: r.random(N), lambda r: r.random(N).astype("f2").astype(float), NEVER),
        ("randn", NEW, lambda r: r.normal(size=N), lambda r: r.normal(0, 1.05, N), WRONG),
        ("randn", NEW, lambda r: r.normal(size=N), lambda r: r.normal(size=N).clip(-3, 3), WRONG),
        (
            "randn",
            NEW,
            lambda r: r.normal(size=N),
            lambda r: (r.normal(size=(N // 2, 1)) * [1, -1]).ravel(),
            statistics.ELEMENTS_TIED,
        ),
        (
            "cauchy",
            LIKE,
            lambda r: r.standard_cauchy(N),
            lambda r: r.standard_t(1.3, N),
            WRONG,
        ),
        (
            "geometric",
            LIKE | {"p": 0.3},
            lambda r: r.geometric(0.3, N) * 1.0,
            lambda r: r.geometric(0.3, N) - 1.0,
            NEVER,
        ),
        (
            "poisson",
            {"x": np.full(N, 12.0)},
            lambda r: r.poisson(12, N) * 1.0,
            lambda r: r.normal(12, 12**0.5, N).round().clip(0),
            WRONG,
        ),
        (
            "randint",
            WIDE,
            lambda r: r.integers(3 << 60, size=N),
            lambda r: r.integers(1 << 62, size=N) % (3 << 60),
            WRONG,
        ),
        (
            "randint",
            WIDE,
            lambda r: r.integers(3 << 60, size=N),
            lambda r: (r.random(N) * (3 << 60)).astype(int),
            WRONG,
        ),
        ("randperm", {"n": 50, "dtype": "int64"}, lambda r: r.permutation(50), sattolo, WRONG),
        (
            "multinomial",
            {"x": WEIGHTS, "num_samples": 3},
            lambda r: r.choice(5, 3, False, WEIGHTS),
            lambda r: r.choice(5, 3, True, WEIGHTS),
            "draws a class twice",
        ),
        (
            "multinomial",
            {"x": WEIGHTS, "num_samples": N, "replacement": True},
            lambda r: r.choice(5, N, True, WEIGHTS),
            lambda r: r.choice(5, N, True, [0.0999, 0.0001, 0.2, 0.3, 0.4]),
            "draws a class that has no weight",
        ),
        (
            "gumbel_softmax",
            {"x": LOGITS},
            lambda r: softmax(LOGITS + r.gumbel(size=LOGITS.shape)),
            lambda r: softmax(LOGITS + r.random(LOGITS.shape)),
            WRONG,
        ),
        (
            "dropout1d",
            {"x": np.ones((4, 8, 3))},
            lambda r: r.integers(2, size=(4, 8, 1)).repeat(3, 2) * 2.0,
            lambda r: r.integers(2, size=(4, 8, 3)) * 2.0,
            "drops only a part of a channel",
        ),
    ],
)
def test_a_law_admits_its_sampler_and_rejects_a_wrong_one(symptom, op, args, right, wrong, expected):
    assert (symptom(op, right, **args), symptom(op, wrong, **args)) == (None, expected)


@pytest.mark.parametrize(
    ("order", "expected"),
    [(np.arange(128) // 2, statistics.CALLS_TIED), (np.arange(128) % 64, statistics.SEEDS_TIED)],
)
def test_draws_that_come_again_are_seen(symptom, order, expected):
    draws = iter(np.random.default_rng(0).random((64, N))[order])
    assert symptom("rand", lambda _: next(draws), **NEW) == expected


@pytest.fixture(scope="module")
def kernels(module_project):
    module_project.write("dropouts.py", DROPOUTS)
    with closing(ServerPool()) as pool:
        found = pool.named(Target.parse(str(module_project.folder / "dropouts.py")))
        yield {one.target.kernel: one for one in found}


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("right", None),
        ("draws_again_in_backward", statistics.WRONG_GRADIENT),
        ("forgets_to_scale", NEVER),
        ("drops_too_few", WRONG),
        ("keeps_the_last_column", WRONG),
        ("shares_a_row", statistics.ELEMENTS_TIED),
        ("repeats_a_block", statistics.ELEMENTS_TIED),
        ("has_a_fixed_seed", statistics.CONSTANT),
        ("has_its_own_generator", None),
        ("drops_too_few_by_its_own", WRONG),
        ("ignores_the_seed", distribution.UNSEEDED),
    ],
)
def test_each_wrong_dropout_fails_by_its_own_test_and_by_no_other_check(kernels, call, name, expected):
    kernel, x = kernels[name], np.arange(1, 4001).reshape(200, 20)
    with closing(Executor([kernel], CHECKS)) as executor:
        drawn, *others = (
            executor.examine(call("dropout", x=x, p=0.25, upstream=(1, 2), probe=probe), kernel.target)
            for probe in (probes.DISTRIBUTION, "", probes.DETERMINISM, probes.ANOTHER_CALL)
        )
    assert (drawn.verdict.failure and drawn.failure.symptom) == expected
    assert expected or drawn.verdict.status == "passed"
    assert [result.verdict.status for result in others] == ["passed"] * 3


def test_only_a_random_op_gets_the_probe_and_it_gets_no_repetition():
    for op in catalogue.ops().values():
        drawn = chances(op.name, CHECKS, [])
        assert (probes.DISTRIBUTION in drawn, probes.DETERMINISM in drawn) == (op.is_random, not op.is_random)


def test_a_wrong_law_is_found_and_reproduced(project):
    project.kernels(SCALED)
    (finding,) = project.fuzz("--target mine.py --check distribution", cases=20)["findings"]
    assert (project.entry(finding)["symptom"], finding["evidence"]) == (WRONG, "confirmed")
    assert project.reproduce(finding).returncode == 1
    project.variables["MENDED"] = "1"
    assert project.reproduce(finding).returncode == 0


@pytest.mark.slow
@pytest.mark.parametrize(
    "name", ["draws_again_in_backward", "forgets_to_scale", "shares_a_row", "ignores_the_seed"]
)
def test_each_kind_of_reproducer_passes_once_the_kernel_is_right(project, name):
    project.write("dropouts.py", DROPOUTS)
    findings = project.fuzz(f"--target dropouts.py::{name} --check distribution", cases=30)["findings"]
    assert findings and {(f["check"], f["evidence"]) for f in findings} == {("distribution", "confirmed")}
    project.write("dropouts.py", DROPOUTS, f"{name} = right")
    assert {project.reproduce(finding).returncode for finding in findings} == {0}
