"""Listens, loads the models, and stops when told to."""

import asyncio
import ipaddress
import socket
from contextlib import suppress

import uvicorn

from cohorder.errors import CohorderError
from cohorder.reporting import notice
from cohorder.serving.app import make_app
from cohorder.serving.worker import Worker


def serve(worker: Worker, host: str, port: int) -> None:
    """Returns after a stop signal, once the requests that were accepted have their answers."""
    server = uvicorn.Server(uvicorn.Config(make_app(worker), log_level="warning", lifespan="off", ws="none"))
    # uvicorn raises the signal again when it has finished.
    with _listener(host, port) as listener, suppress(KeyboardInterrupt):
        address, port, *_ = listener.getsockname()
        url = f"http://{f'[{address}]' if ':' in address else address}:{port}"
        notice(f"Listening on {url}. Loading the models ...")
        if not ipaddress.ip_address(address).is_loopback:
            notice("Other machines can reach this address, and the server asks for no password.")
        asyncio.run(_run(server, listener, worker, url))


async def _run(server: uvicorn.Server, listener: socket.socket, worker: Worker, url: str) -> None:
    serving = asyncio.create_task(server.serve([listener]))
    try:
        await worker.load()
        notice(f"Ready. {url}/docs describes the routes.")
    except Exception:
        server.should_exit = True
        raise
    finally:
        await serving


def _listener(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, TypeError) as error:
        cause = str(getattr(error, "strerror", None) or error).partition(" (while")[0]
        raise CohorderError(f"Cannot listen on {host}:{port}: {cause}. Choose another --host or --port.") from error
    # Connections inherit it. Without it, each answer on a kept connection waits 40 ms for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
