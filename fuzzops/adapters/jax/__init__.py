"""JAX."""

from fuzzops.adapters.adapter import Adapter
from fuzzops.adapters.exemptions import Leniency
from fuzzops.adapters.family import with_families
from fuzzops.adapters.shared_exemptions import GPU_LENIENCIES
from fuzzops.adapters.subnormals import FLUSHING, has_subnormals
from fuzzops.core import dtypes

# By default a GPU multiplies float32 matrices in TF32.
_TF32_OFF = "jax.config.update('jax_default_matmul_precision', 'highest') if device != 'cpu' else None"

_CORE = Adapter(
    name="jax",
    module="jax",
    remedy="pip install jax",
    imports="import jax\nimport jax.numpy as jnp\nfrom jax import lax",
    dtypes=dtypes.STORED,
    spellings={},
    upload=f"jax.device_put(array.astype(getattr(jnp, dtype)) if dtype in {dtypes.NOT_IN_NUMPY} else array)",
    # JAX has no strides, so the view is NumPy's and JAX gets its values.
    view="""jax.device_put(np.lib.stride_tricks.as_strided(
        np.asarray(storage)[offset:], shape, [step * itemsize for step in strides]))""",
    dtype_name="tensor.dtype.name",
    download=f"""np.asarray(tensor).astype('float32') if dtype in {dtypes.NOT_IN_NUMPY}
        else np.asarray(tensor)""",
    named_dtype="jnp.dtype(dtype)",
    gpus="cuda_devices()",
    runners=("fuzzops.runners.jax_devices",),
    setup=(
        "jax.config.update('jax_enable_x64', True)",
        _TF32_OFF,
        """(lambda os: os.putenv('XLA_FLAGS', '--xla_gpu_autotune_level=0 ' + os.getenv('XLA_FLAGS', '')))(
        __import__('os')) if device != 'cpu' else None""",
        "jax.config.update('jax_platforms', 'cpu') if device == 'cpu' else None",
        """jax.config.update('jax_default_device',
        jax.devices(device.partition(':')[0])[int(device.partition(':')[2] or 0)])
        if device != 'cpu' else None""",
    ),
    preload="import jax.export, jax.scipy.linalg, jax.scipy.special",
    variables={"XLA_PYTHON_CLIENT_PREALLOCATE": "false", "JAX_TRACEBACK_FILTERING": "off"},
    forks_on_gpu=True,
    # jaxlib refuses to start if the variable has a value under its deprecated name too.
    memory_variables={"XLA_CLIENT_MEM_FRACTION": "{share}", "XLA_PYTHON_CLIENT_MEM_FRACTION": ""},
    sanitizer_variables={"XLA_PYTHON_CLIENT_ALLOCATOR": "platform"},
    wait="jax.block_until_ready(results)",
    tiled="jnp.tile({tensor}, {repeats})",
    tf32_off=(_TF32_OFF,),
    no_device=r"Unknown backend|list index out of range",
    exemptions=(
        Leniency(
            FLUSHING, "", "XLA reads subnormals as zero", has_subnormals, source="jax.lax.nextafter: Notes"
        ),
        *GPU_LENIENCIES,
    ),
)

ADAPTER = with_families(_CORE, __name__)
