"""Starting and stopping: the port, the temporary folder and the workers."""

import errno
import secrets
import signal
import socket
import sys
import tempfile
import threading
import webbrowser
from contextlib import closing
from pathlib import Path

import uvicorn

from labyrinth.base.errors import LabyrinthError
from labyrinth.studio import uploads
from labyrinth.studio.app import Studio
from labyrinth.studio.guard import LOOPBACK, Guard


def serve(opened: Path | None, port: int, browse: bool) -> None:
    """Run until interrupted. `opened` is a design or preset to start from."""
    token = secrets.token_urlsafe(24)
    with (
        _listening(port) as listener,
        tempfile.TemporaryDirectory(prefix="labyrinth-", ignore_cleanup_errors=True) as folder,
        closing(Studio(Path(folder).resolve(), token)) as studio,
    ):
        if opened:
            studio.opened = f"{opened.stem}.zip"
            uploads.bring(opened, studio.made / studio.opened)
        port = listener.getsockname()[1]
        config = uvicorn.Config(
            Guard(studio.routes(), port, token),
            lifespan="off",
            ws="none",
            log_level="error",
            proxy_headers=False,
        )
        server = uvicorn.Server(config)
        studio.is_stopping = lambda: server.should_exit
        # The command's own handlers exit at once, which would leave the folder behind.
        for name in {"SIGINT", "SIGTERM", "SIGHUP"} & vars(signal).keys():
            signal.signal(getattr(signal, name), server.handle_exit)
        if hasattr(signal, "SIGPIPE"):
            signal.signal(signal.SIGPIPE, signal.SIG_IGN)
        studio.previews.start()
        address = f"http://{LOOPBACK}:{port}/?token={token}"
        print(address, flush=True)
        print("The studio is at this address. Ctrl-C stops it.", file=sys.stderr)
        if browse:  # A browser in the terminal would not return.
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        server.run([listener])


def _listening(port: int) -> socket.socket:
    try:
        return socket.create_server((LOOPBACK, port))
    except OSError as error:
        busy = error.errno == errno.EADDRINUSE
        cause = "is in use, perhaps by another studio" if busy else "is not open to this user"
        raise LabyrinthError(
            f"Port {port} {cause}. Give another --port, or --port 0 for any free one."
        ) from None
