"""Symptoms: what went wrong, without the numbers and names that vary between cases of one bug.

A symptom is shown, stored and hashed into ids as text. Logic reads the `Symptom` that `parse` makes of it.
"""

import re
import tempfile
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal

from fuzzops.checks.verdict import Mismatch
from fuzzops.core import probes
from fuzzops.core.outcome import Fault

HANG, POISONS = "hangs", "poisons the device"
STRAY_ACCESS = "dies of an invalid memory access"
IN_PLACE, WITH_OUT = "in place", "with out="
STRICTLY = "under the strict profile"

Effect = Literal["wrong", "different", "varies", "raises", "dies", "writes", "other"]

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
# C++ does not say how much it was asked for. The others are a terabyte or more.
_ABSURD_REQUEST = re.compile(r"bad_alloc|(?i:allocat)\D{0,40}(\d{13,}|\d[\d.]* ?[TPE]i?B)")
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
    r"|(?<=op_name: )[\w-]*\d\b"  # OneFlow counts its ops: op_name: reshape396
    r"|(?<=\{)u\d+(, u\d+)+(?=\})"  # torch lists a set of symbols in any order: {u2, u1}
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


_MESSAGE, _FORM = r"(?:: (?P<message>.+))?", r"(?: (?P<form>.+))?"
_SUBJECT = r"(?P<subject>result|secondary result|gradient|tangent|second derivative)"
_WORDINGS: tuple[tuple[Effect, str], ...] = (
    ("wrong", rf"gives a wrong {_SUBJECT}{_FORM}"),
    ("wrong", rf"gives a {_SUBJECT} of the wrong (?P<aspect>shape|dtype){_FORM}"),
    ("wrong", rf"gives the wrong (?P<aspect>number) of results{_FORM}"),
    ("different", rf"gives a different {_SUBJECT}{_FORM}"),
    ("different", rf"gives a {_SUBJECT} of a different (?P<aspect>shape|dtype){_FORM}"),
    ("different", rf"gives a different (?P<aspect>number) of results{_FORM}"),
    ("varies", rf"gives a {_SUBJECT} that varies{_FORM}"),
    ("raises", rf"raises (?P<name>.+?){_MESSAGE}"),
    ("dies", rf"dies with (?P<name>.+?){_MESSAGE}"),
    ("writes", r"writes (?P<name>.+?)(?: (?P<form>(?:with|in) .+))?"),
)


@dataclass(frozen=True)
class Symptom:
    effect: Effect
    """A result is "different" if only another target says so. "other" has no parts but its `name`."""
    subject: str = "result"
    """What is wrong, different or varies: "result", "secondary result", "gradient" or another derivative."""
    aspect: str = "values"
    """Or the subject's "shape" or "dtype", or the "number" of results."""
    name: str = ""
    """The type of the exception, how the process ended, or where it wrote."""
    message: str = ""
    """Of the exception, or the last words of the process."""
    form: str = ""
    """The words that follow, as "in place"."""

    def __str__(self) -> str:
        return " ".join(filter(None, (self._core(), self.form)))

    def _core(self) -> str:
        if self.effect in ("raises", "dies"):
            verb = "raises" if self.effect == "raises" else "dies with"
            return f"{verb} {self.name}: {self.message}" if self.message else f"{verb} {self.name}"
        if self.effect == "writes":
            return f"writes {self.name}"
        if self.effect == "other":
            return self.name
        if self.effect == "varies":
            return f"gives a {self.subject} that varies"
        if self.aspect == "values":
            return f"gives a {self.effect} {self.subject}"
        unlike = "the wrong" if self.effect == "wrong" else "a different"
        if self.aspect == "number":
            return f"gives {unlike} number of results"
        return f"gives a {self.subject} of {unlike} {self.aspect}"

    @property
    def is_of_a_result(self) -> bool:
        """Whether the call returns, and a result or a gradient is not as it should be."""
        return self.effect in ("wrong", "different", "varies")

    @property
    def is_strict(self) -> bool:
        """Whether only the strict profile calls it wrong."""
        return self.form.endswith(STRICTLY)

    def of_any_result(self) -> "Symptom":
        """Without telling the first result from a later one."""
        return replace(self, subject="result") if self.subject == "secondary result" else self

    def of_any_check(self) -> "Symptom":
        """A value that is wrong now and then may be seen to be wrong, or to vary, in any form of the call."""
        if self.effect in ("wrong", "varies") and self.aspect == "values":
            return Symptom("wrong", self.subject).of_any_result()
        return self

    def without_message(self) -> "Symptom":
        return replace(self, message="")


@lru_cache(maxsize=1024)
def parse(text: str) -> Symptom:
    """The record that prints as `text`, whatever that is."""
    for effect, wording in _WORDINGS:
        if match := re.fullmatch(wording, text):
            return Symptom(effect, **match.groupdict(""))
    return Symptom("other", name=text)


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


def is_uncaught_exception(fault: Fault) -> bool:
    """Whether the process aborted with a C++ exception that nothing caught."""
    return last_words(fault).startswith("what()")


def is_heap_damage(fault: Fault) -> bool:
    """Whether the C library aborted because it found its heap or a stack overwritten."""
    return fault.text == "SIGABRT" and bool(_HEAP_DAMAGE.search(fault.log))


def was_killed(fault: Fault) -> bool:
    """By a signal that no fault of the process itself raises."""
    return fault.kind == "death" and fault.text in _FROM_OUTSIDE


def ran_out_of_memory(fault: Fault) -> bool:
    """Or was killed, as by the kernel when the machine does."""
    in_python = fault.text == "exit status 1" and "MemoryError" in fault.log.strip().rpartition("\n")[2]
    return was_killed(fault) or in_python or bool(_OUT_OF_MEMORY.search(fault.text + last_words(fault)))


def may_be_a_wrong_size(fault: Fault) -> bool:
    """Whether memory ran out as it does when a size has overflowed."""
    return not was_killed(fault) and bool(_ABSURD_REQUEST.search(fault.text + last_words(fault)))


def is_crash(fault: Fault) -> bool:
    return fault.kind != "exception" or bool(_INTERNAL.search(fault.text))


def of_fault(fault: Fault) -> str:
    if fault.kind == "hang":
        return HANG
    if fault.kind == "poisoned":
        return POISONS
    if fault.kind == "exception":
        return f"raises {_normalised(headline(fault.text))}"
    if fault.text in ("SIGSEGV", "SIGBUS") or is_heap_damage(fault):
        return STRAY_ACCESS
    return str(Symptom("dies", name=fault.text, message=_normalised(last_words(fault))))


def current(symptom: str, actual: str) -> str:
    """A stored symptom as it would be worded now. Format 1 may have a temporary path in it."""
    if parse(symptom).effect == "raises" and _TEMPORARY.search(symptom + " " + actual):
        return of_fault(Fault("exception", "forward", actual))
    return symptom


def of_mismatch(mismatch: Mismatch) -> str:
    """Which gradient is wrong is left to the trigger, since one bug often spoils them all."""
    subject = (
        "gradient" if isinstance(mismatch.slot, str) else "secondary result" if mismatch.slot else "result"
    )
    return str(Symptom("wrong", subject, mismatch.aspect))


def of_variant(probe: str) -> str:
    name = probes.variant_of(probe)
    return {probes.IN_PLACE: IN_PLACE, probes.OUT: WITH_OUT}.get(name, _normalised(name))
