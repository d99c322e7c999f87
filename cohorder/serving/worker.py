"""The one thread that runs the models, and the bounded queue before it."""

import asyncio
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any

from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request

from cohorder.output.json import json_line
from cohorder.serving.requests import answer

_BODY_SECONDS = 30
_FIRST = "Norwell Mills shut on Monday after a fire. Forty staff were sent home."
_SECOND = "Norwell Mills has reopened, a month after a fire. The repairs cost two million pounds."
_DOCUMENTS = [{"text": _FIRST, "date": "2025-05-12"}, {"text": _SECOND, "date": "2025-06-16"}]
# Between them, these load all that English needs by default.
_WARM_UP: dict[str, dict[str, Any]] = {
    "order": {"text": _FIRST},
    "score": {"text": _FIRST},
    "summarize": {"documents": _DOCUMENTS},
}


class Worker:
    """Requests are answered one by one, each on all the cores, so an answer never depends on what else was asked."""

    def __init__(self, defaults: Mapping[str, Any], *, most_waiting: int, most_bytes: int) -> None:
        self.defaults, self.most_waiting, self.most_bytes = defaults, most_waiting, most_bytes
        self.is_loaded, self.admitted = False, 0
        self._thread, self._turn = ThreadPoolExecutor(1), asyncio.Lock()

    async def load(self) -> None:
        async with self._turn:
            for task, row in _WARM_UP.items():
                await self._run(task, json_line(row).encode())
            self.is_loaded = True

    async def answer(self, task: str, request: Request) -> str:
        self._check_size(int(request.headers.get("content-length", 0)))
        with self._admission():
            body = await self._body(request)
            async with self._turn:
                if await request.is_disconnected():
                    raise ClientDisconnect
                return await self._run(task, body)

    async def _run(self, task: str, body: bytes) -> str:
        return await asyncio.wrap_future(self._thread.submit(answer, task, body, self.defaults))

    @contextmanager
    def _admission(self) -> Iterator[None]:
        """Before the body is read, so that memory is bounded too."""
        if self.admitted > self.most_waiting:
            raise HTTPException(503, "The server is busy. Try again shortly.", {"Retry-After": "1"})
        self.admitted += 1
        try:
            yield
        finally:
            self.admitted -= 1

    async def _body(self, request: Request) -> bytes:
        body = bytearray()
        try:
            async with asyncio.timeout(_BODY_SECONDS):
                async for part in request.stream():
                    body += part
                    self._check_size(len(body))
        except TimeoutError:
            raise HTTPException(408, f"The body did not arrive within {_BODY_SECONDS} seconds.") from None
        return bytes(body)

    def _check_size(self, size: int) -> None:
        if size > self.most_bytes:
            raise HTTPException(413, f"The body is over the limit of {self.most_bytes:,} bytes. Send less at a time.")
