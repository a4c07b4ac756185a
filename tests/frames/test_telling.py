"""The samples follow stacks of torch 2.13, Paddle 3.3 and OneFlow, cut short or varied in one name."""

import ctypes.util
from contextlib import closing
from pathlib import Path

import pytest

import fuzzops
from fuzzops.adapters import registry
from fuzzops.core.outcome import Fault
from fuzzops.core.stack import Address, PythonFrame, RawStack
from fuzzops.execute.executor import Executor
from fuzzops.frames import cxx_names
from fuzzops.frames.cxx_names import Function
from fuzzops.frames.symbols import symbol_at
from fuzzops.frames.telling import NativeFrame, shows_earlier_damage, stack_of, telling_native

ABORT = "libc.so.6! libc.so.6!raise libc.so.6!abort"
LOOP = "c10::function_ref::callback_fn at::TensorIteratorBase::serial_for_each"
FAILED_CHECK = f"{ABORT} google::LogMessage::Fail google::LogMessageFatal::~LogMessageFatal"
SITE = "/home/me/env/lib/python3.11/site-packages"


def frames_of(sample):
    """Each word is a function, after its library if that matters."""
    parts = (word.rpartition("!") for word in f"{sample} python3.11!_PyEval_EvalFrameDefault outer".split())
    return [NativeFrame(library or "libops.so", 0x40, Function(name)) for library, _, name in parts]


@pytest.mark.parametrize(
    ("signature", "function"),
    [
        ("void phi::CrossGradKernel<float, phi::CPUContext>(phi::CPUContext const&)", "phi::CrossGradKernel"),
        ("at::(anonymous namespace)::div(at::Tensor&)::{lambda()#1}::operator()() const", "at::div"),
        ("std::vector<long, std::allocator<long> > a::Grid<float, 2>::run<(b::Mode)1>(long)", "a::Grid::run"),
        ("std::enable_if<((2)>(1)), void>::type a::sum<2>(long)", "a::sum"),
        ("decltype (f({parm#1})) a::apply<int>(int)", "a::apply"),
        ("AddmmGradNode::operator()(bool)", "AddmmGradNode"),
        ("a::Shape::operator<(a::Shape const&) const", "a::Shape::operator<"),
        ("a::name[abi:cxx11](int)", "a::name"),
        ("operator delete(void*)", "operator delete"),
    ],
)
def test_a_name_loses_its_types_and_lambdas(signature, function):
    assert cxx_names.from_signature(signature) == Function(function)


def test_a_template_over_a_functor_is_a_shared_loop():
    function = cxx_names.from_signature("void phi::funcs::Broadcast<phi::RemainderFunctor<int>, int>(int)")
    frames = [NativeFrame("libops.so", 0, function), *frames_of("phi::RemainderKernel")]
    assert telling_native(frames, registry.adapter("paddle").generic_frames) == "phi::RemainderKernel"


@pytest.mark.skipif(not ctypes.util.find_library("stdc++"), reason="there is no demangler")
@pytest.mark.parametrize(
    "symbol",
    [
        "_ZN3phi4ModeIfEEvv",
        "_ZN3phi4ModeIdEEvv.cold",
        "_ZN3phi4ModeIdEEvv.isra.0._omp_fn.1",
        f"_ZN3phi12_GLOBAL__N_1L4ModeI{'i' * 3000}EEvv",
    ],
    ids=range(4),
)
def test_instances_and_clones_have_one_name(symbol):
    assert cxx_names.from_symbol(symbol).name == "phi::Mode"


@pytest.mark.parametrize(
    ("framework", "sample", "frame"),
    [
        ("torch", f"{LOOP} at::native::div_trunc_kernel", "at::native::div_trunc_kernel"),
        ("torch", "at::native::AVX2::sum_kernel", "at::native::sum_kernel"),
        ("torch", "at::native::DEFAULT::sum_kernel", "at::native::sum_kernel"),
        ("torch", f"{LOOP} at::_ops::div_Tensor_mode::redispatch", ""),
        ("torch", f"libmine.so! {LOOP} at::native::add", "libmine.so+0x40"),
        ("paddle", "phi::DenseTensor::Resize phi::Copy phi::SolveGradKernel", "phi::SolveGradKernel"),
        ("paddle", "libops.so! phi::funcs::Transpose phi::UniqueRawKernel", "phi::UniqueRawKernel"),
        (
            "paddle",
            "paddle::Tensor::type paddle::experimental::ParseDataType paddle::experimental::meshgrid_grad",
            "paddle::experimental::meshgrid_grad",
        ),
        ("oneflow", f"{FAILED_CHECK} oneflow::small_vector::at oneflow::one::Cross", "oneflow::one::Cross"),
        (
            "oneflow",
            "oneflow::ep::Launch oneflow::user_op::PadKernel::Run",
            "oneflow::user_op::PadKernel::Run",
        ),
    ],
)
def test_the_first_telling_frame(framework, sample, frame):
    generic = registry.adapter(framework).generic_frames
    assert not shows_earlier_damage(frames_of(sample), generic)
    assert telling_native(frames_of(sample), generic) == frame


@pytest.mark.parametrize(
    "sample",
    [
        f"{ABORT} libc.so.6! libc.so.6!free phi::CPUIndexElementwisePutWithTensorKernel",
        "libc.so.6! paddle::memory::allocation::CPUAllocator::FreeImpl",
        "phi::Holder::Release phi::DenseTensor::~DenseTensor",
        "python3.11!visit_decref python3.11!gc_collect_main",
        "python3.11!",
    ],
)
def test_a_death_that_only_meets_damage(sample):
    assert shows_earlier_damage(frames_of(sample), registry.adapter("paddle").generic_frames)


@pytest.mark.parametrize("content", [b"", b"\x7fELF\x02\x01", b"no library" * 20, None])
def test_a_library_that_cannot_be_read_has_no_symbols(tmp_path, content):
    if content is not None:
        (tmp_path / "lib.so").write_bytes(content)
    assert symbol_at(Address(str(tmp_path / "lib.so"), 64)) == ""


def raised(text, *paths, stage="forward"):
    python = tuple(PythonFrame(path, 7, "call") for path in (*paths, "<adapter>"))
    return stack_of(Fault("exception", stage, text, raw_stack=RawStack("paddle", python)))


@pytest.mark.parametrize(
    ("source", "stage", "tells"),
    [
        ("infermeta/unary.cc:4563", "forward", True),
        ("infermeta/backward.cc:1017", "backward", True),
        ("infermeta/binary.cc:3087", "backward", False),
        ("core/device_context.cc:147", "forward", False),
    ],
)
def test_the_location_in_a_message_tells_unless_many_callers_share_it(source, stage, tells):
    stack = raised(f"ValueError: (InvalidArgument) No. (at /paddle/paddle/phi/{source})", stage=stage)
    assert stack.native == (f"paddle/phi/{source}",)
    assert stack.frame == (f"paddle/phi/{source}" if tells else "")


def test_an_exception_with_no_location_is_known_by_its_line_and_its_message():
    paths = f"{SITE}/paddle/base/data_feeder.py", f"{SITE}/paddle/fft.py", "/usr/lib/python3.11/functools.py"
    first, same, other = (raised(f"ValueError: {text}", *paths) for text in ("axis 1", "axis 2", "no dtype"))
    assert first.python == ("paddle/base/data_feeder.py:7 in call", "paddle/fft.py:7 in call")
    assert first.frame == same.frame == "paddle/fft.py:7 in call raises ValueError: axis N"
    assert other.frame != first.frame


def test_a_fault_in_fuzzops_own_code_has_no_frame():
    own = str(Path(fuzzops.__file__).parent / "worker" / "run_case.py")
    stack = raised("ValueError: no", own, f"{SITE}/paddle/fft.py")
    assert (stack.frame, stack.python) == ("", ("paddle/fft.py:7 in call",))


def test_a_crash_is_stored_and_shown_with_its_stack(project):
    project.kernels("""
        @kernel(like="abs", dtypes=["float32"])
        def mine(x):
            return os.abort() if x.size > 3 else np.abs(x)
    """)
    (finding,) = project.fuzz("--target mine.py --check forward", cases=30)["findings"]
    frame = project.entry(finding)["stack"]["frame"]
    assert frame.startswith("mine.py:") and frame.endswith(" in mine")
    assert f"frame {frame}" in " ".join(project("show", finding["id"]).stdout.split())
    assert f"It fails in `{frame}`" in project("show", finding["id"], "--as", "markdown").stdout


@pytest.mark.slow
def test_a_static_function_of_torch_is_the_frame_in_every_dtype(live_target, call):
    torch = live_target("torch")
    with closing(Executor([torch], ["forward"])) as executor:
        for dtype, least in (("int32", -(2**31)), ("int64", -(2**63))):
            case = call("div", of=dtype, x=[least], other=[-1], rounding_mode="trunc")
            fault = executor.outcome(case, torch.target).fault
            assert (fault.text, stack_of(fault).frame) == ("SIGFPE", "at::native::div_trunc_kernel")
