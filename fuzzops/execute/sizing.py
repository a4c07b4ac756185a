"""How many jobs a machine gets when `--jobs` is not given, and how many workers they put on a GPU."""

from collections.abc import Sequence

from fuzzops.execute.live_target import USABLE_SHARE, LiveTarget

# Workers take turns on a GPU, so more only wait for each other.
_JOBS_PER_GPU = 16
# Each worker's context lies outside the share of the GPU's memory that the tensors get.
_CONTEXT_BYTES = 512 << 20
# Of the host's memory: a job with its forks on the CPU, and a worker that has loaded CUDA's libraries.
_JOB_BYTES, _GPU_WORKER_BYTES = 512 << 20, 2 << 30


def gpu_workers(live_targets: Sequence[LiveTarget]) -> int:
    """Those that one job has. A mode needs one for each of its simpler modes too."""
    targets = set()
    for live_target in live_targets:
        simpler: LiveTarget | None = live_target
        while simpler and simpler.is_on_gpu:
            targets.add(simpler.target)
            simpler = simpler.base_mode
    return len(targets)


def _room_on_gpus(live_target: LiveTarget, workers: int) -> int:
    """The jobs that the live target's GPUs can hold."""

    def room(size: int) -> int:
        contexts = int(size * (1 - USABLE_SHARE)) // _CONTEXT_BYTES
        return min(max(contexts // workers, 1), _JOBS_PER_GPU) if size else _JOBS_PER_GPU

    least = min(1 if gpu.is_exclusive else room(gpu.bytes) for gpu in live_target.own_gpus)
    return least * len(live_target.own_gpus) if live_target.is_spread else least


def most_jobs(cores: int, gpus: int) -> int:
    """Before anything is known of the targets."""
    return min(cores, _JOBS_PER_GPU * max(gpus, 1))


def usual_jobs(cores: int, memory: int, live_targets: Sequence[LiveTarget] = ()) -> int:
    """`memory` is the bytes that the run may take on the host, or 0 if that is not known."""
    workers = gpu_workers(live_targets)
    rooms = [_room_on_gpus(live_target, workers) for live_target in live_targets if live_target.is_on_gpu]
    limits = [cores, *(rooms or [_JOBS_PER_GPU])]
    if memory:
        limits.append(memory // (_JOB_BYTES + workers * _GPU_WORKER_BYTES))
    return max(min(limits), 1)
