"""Symptoms: what went wrong, without the numbers and names that vary between cases of one bug."""

import re
import tempfile

from fuzzops.checks.verdict import Mismatch
from fuzzops.core import probes
from fuzzops.core.outcome import Fault

HANG = "hangs"
STRAY_ACCESS = "dies of an invalid memory access"

_COLOUR = re.compile(r"\x1b\[[0-9;]*m")
# Where a write out of bounds shows depends on what lay there, and so does the signal.
_HEAP_DAMAGE = re.compile(r"malloc|realloc\(\)|free\(\)|double free|corrupted|munmap_chunk|stack smashing")
_FATAL_LINE = re.compile(r"Check failed.*|what\(\): .*|Assertion .*failed.*")
_OUT_OF_MEMORY = re.compile(
    r"out.of.memory|MemoryError|bad_alloc|can't allocate memory|Resource_?Exhausted|_ALLOC_FAILED"
    r"|cudaErrorMemoryAllocation|(Failed|Unable) to allocate|_ALLOCATION_FAILED"
    # There was no room on the GPU for a library's handle.
    r"|CUBLAS_STATUS_NOT_INITIALIZED,? when calling .?cublasCreate"
    r"|CUSOLVER_STATUS_INTERNAL_ERROR,? when calling .?cusolverDnCreate"
    # There was no room for a thread's stack.
    r"|Resource temporarily unavailable|can't start new thread",
    re.I,
)
_INTERNAL = re.compile(r"INTERNAL ASSERT FAILED|^SystemError|report a bug", re.I)
_NO_MESSAGE = re.compile(
    r"^\s*(\w+:\s*)?(File \"|Error Type:|-*$|Graph execution error:|Detected at node|<stack traces)"
)
# What runtimes put ahead of every error, or after it, with samples.
_BOILERPLATE = re.compile(
    "|".join(
        (
            r"\{\{function_node [^}]*\}\} ?|\[Op:.*",  # {{function_node __wrapped__Pad}} text [Op:Pad]
            r"(?s:In user code:.*?\n\s*(?=\w+Error: ))",  # In user code: a traceback NotFoundError: text
            r"backend='\w+' raised:\n",  # BackendCompilerFailed: backend='inductor' raised:
            r"kernel, \S+\.cpp:\d+, ",  # kernel, cache/ir/cirgp.main.cpp:43, index out of bounds
            r"\[ONNXRuntimeError\] : \d+ : \w+ : |Exception during initialization: ",
            r"Non-zero status code returned while running \S+ node\. Name:'[^']*' Status Message: ",
            # /onnxruntime_src/pad.cc:41 void f(int) const text
            r"/onnxruntime_src/\S+:\d+ [^(]*\((?:[^()]|\([^()]*\))*\)(?: const)?(?: \[with [^\]]*\])? ",
        )
    )
)

# What differs each time that one case is run. The first has the folders that are for temporary files.
_TEMPORARY = re.compile(
    rf"(?<![\w./])(/tmp|/var/tmp|(/private)?/var/folders|/dev/shm|{re.escape(tempfile.gettempdir())})/[^\s'\"]*"
    r"|[^\s'\"]*\btmp[a-z0-9_]{8}\b[^\s'\"]*"  # cache/tmpk3_x9a1z/kernel.so
    r"|\b[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}\b"
    r"|\b0x[0-9a-f]*[A-F][0-9A-Fa-f]*\b"
    r"|\b(?=[0-9]*[a-fA-F])(?=[a-fA-F]*[0-9])[0-9a-fA-F]{12,}\b"  # 7f3a5c00e010
)
_FROM_OUTSIDE = ("SIGKILL", "SIGTERM", "SIGINT", "SIGHUP")

# Each rule, with a sample of what it is for.
_RULES = (
    (re.compile(r"\(at \S+\)|\[Hint:.*"), ""),  # (at /paddle/phi/kernels/cpu/pad.cc:41)
    (_TEMPORARY, "N"),
    (
        re.compile(
            r"\b(k?b?float|k?u?int|k?bool|k?double|k?half|complex|long|char|byte|short)(\d+)?(_t)?\b", re.I
        ),
        "T",
    ),
    (re.compile(r"0x[0-9a-f]+|-?\b\d+(\.\d+)?(e[-+]?\d+)?|-?\b(inf|nan)\b"), "N"),  # got 3, at 0x7f3a
    (re.compile(r"[\[({]\s*(N\s*,?\s*)*[\])}]"), "[]"),  # shapes of any rank: [2, 3], (4,)
    (re.compile(r"\s+"), " "),
)


def headline(message: str) -> str:
    """The first line of an error that says something."""
    lines = _BOILERPLATE.sub("", _COLOUR.sub("", message)).splitlines()
    return next((line.strip() for line in lines if not _NO_MESSAGE.match(line)), message.strip())[:300]


def _normalised(line: str) -> str:
    for pattern, replacement in _RULES:
        line = pattern.sub(replacement, line)
    return line.strip()[:100]


def last_words(fault: Fault) -> str:
    """The line with which a process announced its own end, if it did."""
    match = _FATAL_LINE.search(_COLOUR.sub("", fault.log))
    return match.group().strip()[:300] if match else ""


def was_killed(fault: Fault) -> bool:
    """By a signal that no fault of the process itself raises."""
    return fault.kind == "death" and fault.text in _FROM_OUTSIDE


def ran_out_of_memory(fault: Fault) -> bool:
    """Or was killed, as by the kernel when the machine does."""
    in_python = fault.text == "exit status 1" and "MemoryError" in fault.log.strip().rpartition("\n")[2]
    return was_killed(fault) or in_python or bool(_OUT_OF_MEMORY.search(fault.text + last_words(fault)))


def is_crash(fault: Fault) -> bool:
    return fault.kind != "exception" or bool(_INTERNAL.search(fault.text))


def of_fault(fault: Fault) -> str:
    if fault.kind == "hang":
        return HANG
    if fault.kind == "poisoned":
        return "poisons the device"
    if fault.kind == "exception":
        return f"raises {_normalised(headline(fault.text))}"
    if fault.text in ("SIGSEGV", "SIGBUS") or (fault.text == "SIGABRT" and _HEAP_DAMAGE.search(fault.log)):
        return STRAY_ACCESS
    words = _normalised(last_words(fault))
    return f"dies with {fault.text}" + (f": {words}" if words else "")


def current(symptom: str, actual: str) -> str:
    """A stored symptom as it would be worded now. Format 1 may have a temporary path in it."""
    if symptom.startswith("raises") and _TEMPORARY.search(symptom + " " + actual):
        return of_fault(Fault("exception", "forward", actual))
    return symptom


def of_mismatch(mismatch: Mismatch) -> str:
    """Which gradient is wrong is left to the trigger, since one bug often spoils them all."""
    subject = (
        "gradient" if isinstance(mismatch.slot, str) else "secondary result" if mismatch.slot else "result"
    )
    if mismatch.aspect == "number":
        return "gives the wrong number of results"
    if mismatch.aspect == "values":
        return f"gives a wrong {subject}"
    return f"gives a {subject} of the wrong {mismatch.aspect}"


def of_any_check(symptom: str) -> str:
    """A value that is wrong now and then may be seen to be wrong, or to vary, in any form of the call."""
    wrong = re.match(
        r"gives a (?:wrong (?:secondary )?(result|gradient)|(result|gradient) that varies)", symptom
    )
    return f"gives a wrong {wrong[1] or wrong[2]}" if wrong else symptom


def of_variant(probe: str) -> str:
    name = probes.variant_of(probe)
    return {probes.IN_PLACE: "in place", probes.OUT: "with out="}.get(name, _normalised(name))
