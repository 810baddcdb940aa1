"""Runs jobs on a Dask cluster, through joblib's back end for it. Dask is optional."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from logicpref.base.errors import InputError

_CONNECT_SECONDS = 5  # Dask's own 30 is a long wait to hear of a typing error


def cluster_cores() -> int | None:
    """Return the cluster's size, or None if joblib is not set to Dask or this is a job."""
    if "distributed" not in sys.modules:
        return None  # and joblib need not be loaded to find that out
    from joblib.parallel import get_active_backend

    backend, _ = get_active_backend()
    if type(backend).__name__ != "DaskDistributedBackend" or _is_in_a_job():
        return None
    return max(1, int(backend.effective_n_jobs(-1)))


def _is_in_a_job() -> bool:
    from distributed import get_worker

    try:
        get_worker()
    except ValueError:
        return False
    return True


@contextmanager
def on_cluster(address: str) -> Iterator[None]:
    """Send the jobs that start within this context to the Dask scheduler at this address."""
    from joblib import parallel_config

    try:
        from distributed import Client
    except ImportError:
        message = "a cluster needs Dask. In the project's folder, run: pip install '.[cluster]'."
        raise InputError(message) from None
    try:
        client = Client(address, timeout=_CONNECT_SECONDS)  # type: ignore[no-untyped-call]
    except (OSError, ValueError):
        raise InputError(f"no Dask scheduler answers at '{address}'.") from None
    with client, parallel_config(backend="dask"):
        yield
