"""The routes."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress

from fastapi import FastAPI, Request, Response
from fastapi.responses import JSONResponse, RedirectResponse
from fastapi_offline import FastAPIOffline
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect
from starlette.types import Receive, Scope, Send

from cohorder.errors import CohorderError, ResourceError
from cohorder.output.json import json_line
from cohorder.serving import schema
from cohorder.serving.worker import Worker
from cohorder.version import VERSION

_logger = logging.getLogger("uvicorn.error")
_BODY_UNREAD = (413, 503)
_DISCARDING_SECONDS = 5


class _EarlyResponse(Response):
    """Sent at once. The body is then discarded for a while, or a client still sending it would get a reset."""

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        await send({"type": "http.response.start", "status": self.status_code, "headers": self.raw_headers})
        await send({"type": "http.response.body", "body": self.body, "more_body": True})
        with suppress(TimeoutError):
            async with asyncio.timeout(_DISCARDING_SECONDS):
                while (await receive()).get("more_body"):
                    pass
        await send({"type": "http.response.body"})


def make_app(worker: Worker) -> FastAPI:
    # ReDoc's page would fetch its logo from the internet.
    app = FastAPIOffline(title="cohorder", version=VERSION, summary="Extract, reorder and score.", redoc_url=None)
    for task, summary in schema.SUMMARIES.items():
        described = {"responses": schema.responses(task), "openapi_extra": schema.request_body(task)}
        app.post(f"/{task}", summary=summary, operation_id=task, **described)(_route(task, worker))  # type: ignore[arg-type]

    @app.get("/health", summary="Whether the models are loaded", responses={503: {"description": "Still loading"}})
    async def health() -> JSONResponse:
        state = {"status": "ok" if worker.is_loaded else "loading", "loaded": worker.is_loaded}
        return JSONResponse(state | {"requests": worker.admitted, "version": VERSION}, 200 if worker.is_loaded else 503)

    @app.get("/", include_in_schema=False)
    async def home() -> RedirectResponse:
        return RedirectResponse("docs")

    @app.exception_handler(HTTPException)
    async def refuse(request: Request, error: HTTPException) -> Response:
        return _error(error.status_code, error.detail, error.headers)

    return app


def _route(task: str, worker: Worker) -> Callable[[Request], Awaitable[Response]]:
    async def route(request: Request) -> Response:
        try:
            return Response(await worker.answer(task, request), media_type="application/json")
        except HTTPException:
            raise
        except ClientDisconnect:
            return _error(400, "The client left before its turn.")
        except ResourceError as error:
            _logger.error(error)
            return _error(500, "A model is missing or damaged. The server's log says which.")
        except CohorderError as error:
            return _error(400, str(error))
        except Exception:
            _logger.exception("A request failed unexpectedly.")
            return _error(500, "cohorder failed unexpectedly. The server's log says where.")

    return route


def _error(status: int, message: str, headers: Mapping[str, str] | None = None) -> Response:
    kind = _EarlyResponse if status in _BODY_UNREAD else Response
    return kind(json_line({"error": message}), status, headers, "application/json")
