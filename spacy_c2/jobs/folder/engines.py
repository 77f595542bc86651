"""The engines by name."""

from functools import partial
from importlib.util import find_spec

from ...errors import C2Error
from .local import run_locally
from .ray_data import run_on_ray
from .tasks import Engine


def choose_engine(
    name: str | None = None,
    workers: int | None = None,
    ray_address: str | None = None,
    gpu_id: int = -1,
) -> Engine:
    name = name or ("ray" if ray_address else "local")
    if name not in ("local", "ray"):
        raise C2Error(f"There is no engine {name!r}. Use local or ray.")
    if name == "local":
        if ray_address:
            raise C2Error("The local engine has no use for --ray-address. Give --engine ray.")
        return partial(run_locally, workers=workers or 1)
    if gpu_id > 0:
        raise C2Error("Ray chooses each worker's GPU, and calls it 0. Give --gpu-id 0.")
    if not all(map(find_spec, ("ray", "pyarrow", "pandas"))):
        raise C2Error('Ray Data is not installed. Run: pip install "ray[data]"')
    return partial(run_on_ray, workers=workers, address=ray_address, use_gpus=gpu_id == 0)
