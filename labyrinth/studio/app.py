"""What the server answers: the page, uploads, jobs, and the files that jobs made."""

import html
import json
import mimetypes
from collections.abc import AsyncIterator, Callable
from contextlib import aclosing
from pathlib import Path
from string import Template

from starlette.applications import Starlette
from starlette.requests import ClientDisconnect, Request
from starlette.responses import HTMLResponse, JSONResponse, Response, StreamingResponse
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from labyrinth.base.errors import LabyrinthError
from labyrinth.model import silhouette
from labyrinth.studio import uploads
from labyrinth.studio.plain import STARTS
from labyrinth.studio.worker import MADE, UPLOADS, Worker

_PAGE_FILES = Path(__file__).with_name("page_files")
_MAX_JOB_BYTES = 200_000


class Studio:
    def __init__(self, folder: Path, token: str) -> None:
        self._token, self.uploads, self.made = token, folder / UPLOADS, folder / MADE
        self.uploads.mkdir()
        self.made.mkdir()
        self.opened: str | None = None  # the zip, among what is made, that the command line named
        self.is_stopping: Callable[[], bool] = bool
        # Two, so that downloads and thumbnails do not hold up the picture.
        self.previews, self._downloads = Worker(folder), Worker(folder)

    def close(self) -> None:
        self.previews.close()
        self._downloads.close()

    def routes(self) -> Starlette:
        mimetypes.add_type("text/javascript", ".js")  # Windows may say that it is plain text.
        behind_token = [
            Route("/jobs/{name}", self._job, methods=["POST"]),
            Route("/uploads", self._upload, methods=["POST"]),
            Route("/silhouettes.ttf", lambda _: Response(silhouette.icon_font())),
            Mount("/made", StaticFiles(directory=self.made)),
            Mount("/web", StaticFiles(directory=_PAGE_FILES.parents[1] / "web")),
            Mount("/", StaticFiles(directory=_PAGE_FILES)),
        ]
        return Starlette(
            routes=[Route("/", self._page), Mount(f"/{self._token}", routes=behind_token)],
            exception_handlers={LabyrinthError: _refused, ClientDisconnect: _refused},
        )

    async def _page(self, _: Request) -> Response:
        data = {
            "starts": STARTS,
            "uploads": [path.name for path in self.uploads.iterdir()],
            "opened": self.opened,
            "session": self.uploads.parent.name,
        }
        page = Template((_PAGE_FILES / "page.html").read_text("utf-8"))
        return HTMLResponse(page.substitute(token=self._token, data=html.escape(json.dumps(data))))

    async def _upload(self, request: Request) -> Response:
        name = request.query_params.get("name", "")
        data = await _body(request, name, uploads.limit_for(name))
        return JSONResponse(uploads.keep(name, data, self.uploads))

    async def _job(self, request: Request) -> Response:
        """A line of JSON for each thing that the job tells. Hanging up cancels it."""
        name, asked = request.path_params["name"], await _body(request, "This", _MAX_JOB_BYTES)
        worker = self._downloads if name in ("files", "thumbnail") else self.previews

        async def lines() -> AsyncIterator[bytes]:
            async with aclosing(worker.run(name, asked)) as told:
                async for line in told:
                    if self.is_stopping() or await request.is_disconnected():
                        return
                    yield line

        return StreamingResponse(lines(), media_type="application/x-ndjson")


async def _body(request: Request, name: str, limit: int) -> bytes:
    data, size = bytearray(), int(request.headers.get("content-length", 0))
    async for chunk in request.stream():
        data += chunk
        if max(size, len(data)) > limit:
            raise LabyrinthError(
                f"{name} is over the limit of {limit / 1e6:g} MB. Use a smaller file."
            )
    return bytes(data)


def _refused(_: Request, error: Exception) -> Response:
    return JSONResponse({"error": str(error)}, 400)
