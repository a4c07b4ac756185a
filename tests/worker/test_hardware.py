import json
import subprocess
from pathlib import Path

from fuzzops.worker import hardware

ASKING = """
import ctypes, json
from fuzzops.runners import cuda_driver
from fuzzops.worker import hardware

gpus, before = hardware.gpus(cuda_driver.driver_gpus()), cuda_driver.has_started()
ctypes.CDLL("libcuda.so.1").cuInit(0)
print(json.dumps([gpus, before, cuda_driver.has_started()]))
"""


def test_asking_for_the_gpus_does_not_start_the_driver(project):
    source = Path(__file__).parents[1] / "devices/toy_driver.c"
    subprocess.run(["cc", "-shared", "-fPIC", "-o", project.folder / "libcuda.so.1", source], check=True)
    project.variables |= {"LD_LIBRARY_PATH": str(project.folder), "CUDA_VISIBLE_DEVICES": "4,GPU-f00"}
    project.write("asking.py", ASKING)
    gpus, before, after = json.loads(project(module="asking").stdout)
    assert [(id, name, driver.partition("(")[2], *rest) for id, name, driver, *rest in gpus] == [
        ("4", "Toy 0", "CUDA 12.8)", 80 << 30, False),
        ("GPU-f00", "Toy 1", "CUDA 12.8)", 80 << 30, True),
    ]
    assert (before, after) == (False, True)


def test_the_vector_width_is_read_off_a_stored_processor():
    stored = ("AMD EPYC 7B13, avx2", "Xeon, amx_tile", "NVIDIA H100, driver 550 (CUDA 12.4)", "")
    assert [hardware.vector_width(name) for name in stored] == ["256 bits", "512 bits", "", ""]
