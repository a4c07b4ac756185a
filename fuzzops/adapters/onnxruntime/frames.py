"""The frames of ONNX Runtime that name no bug."""

from fuzzops.adapters.family import Family
from fuzzops.adapters.generic_frames import GenericFrames

_GENERIC = GenericFrames(
    sources=(r"onnxruntime/(capi|core/(framework|common|session))/|include/", r".*/reshape_helper\.h"),
    location=r"/onnxruntime_src/(?P<file>[^\s:]+):(?P<line>\d+)",
)

FAMILY = Family(generic_frames=_GENERIC)
