"""Starting a private Ray, or joining a cluster.

Ray has no public way to keep off the network, so this module alone reaches into `ray._private`.
If those names change, the patches fail and Ray is not started.
"""

import logging
import os
import socket
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from typing import Any
from unittest.mock import patch

from ...errors import C2Error

_NO_REPORTS = {"RAY_USAGE_STATS_ENABLED": "0", "RAY_DATA_USAGE_DISABLED": "1"}
# Despite its name, this is the switch that keeps Ray on loopback, on Linux too.
_LOOPBACK = {"RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0"}
# Tasks and outputs are small, and by default Ray claims almost a third of the memory.
_OBJECT_STORE_BYTES = 512 * 2**20


@contextmanager
def private_ray(cpus: int) -> Iterator[None]:
    """A Ray on loopback, which contacts nobody and ends with this process."""
    with (
        _settings(_LOOPBACK),
        # Ray read the switch already if the caller had imported it.
        patch("ray._private.ray_constants.ENABLE_RAY_CLUSTER", False),
        # Even with the dashboard and usage reports off, this server asks the cloud
        # providers' metadata addresses where it is running. No option stops it.
        patch("ray._private.node.Node.start_api_server"),
        _connected(
            "Try again on a less busy machine, or use --engine local.",
            address="local",
            num_cpus=cpus,
            object_store_memory=_OBJECT_STORE_BYTES,
            include_dashboard=False,
        ),
    ):
        yield


@contextmanager
def joined_ray(address: str) -> Iterator[None]:
    _check_reachable(address)
    with _settings({}), _connected("Run this on one of the cluster's nodes.", address=address):
        yield


@contextmanager
def _connected(remedy: str, **options: Any) -> Iterator[None]:
    import ray

    try:
        ray.init(logging_level=logging.ERROR, log_to_driver=False, **options)
    except Exception as error:  # Ray has no one class for these
        reason = str(error).strip().partition("\n")[0]
        raise C2Error(f"Ray did not start ({reason}). {remedy}") from error
    try:
        yield
    finally:
        ray.shutdown()


@contextmanager
def _settings(variables: dict[str, str]) -> Iterator[None]:
    # Ray prints its notices, such as a worker's death, to standard output.
    with patch.dict(os.environ, _NO_REPORTS | variables), redirect_stdout(sys.stderr):
        # Otherwise every run logs an error about how Ray Data builds its own actors.
        os.environ.setdefault("RAY_BACKEND_LOG_LEVEL", "fatal")
        yield


def _check_reachable(address: str) -> None:
    """Ray itself would retry for minutes."""
    if address == "auto":
        return
    host, _, port = address.rpartition(":")
    # Ray Data does not work through a ray:// client.
    if "://" in address or not host or not port.isdecimal() or int(port) >= 2**16:
        raise C2Error(f"The Ray address is {address!r}. Give the head node's HOST:PORT, or auto.")
    try:
        socket.create_connection((host.strip("[]"), int(port)), timeout=10).close()
    except OSError as error:
        raise C2Error(
            f"No Ray answers at {address} ({error.strerror or error}). "
            "Check the address, or leave it out to start a local Ray."
        ) from None
