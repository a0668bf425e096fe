"""Carries a program over restarts of the daemon."""

import time
from typing import Awaitable, Callable, TypeVar

from ._display import Display, SocketPath
from ._errors import Disconnected
from ._generated import requests

RETRY = 0.05  # seconds
Result = TypeVar("Result")


def _connect(path: SocketPath, timeout: float | None = None) -> Display:
    display = Display(path, timeout=timeout)
    display._session.link.send(requests.returns(True))
    return display


def _try_again(path: SocketPath, lost: float, patience: float | None) -> Display | None:
    try:
        return _connect(path, patience and max(lost + patience - time.monotonic(), RETRY))
    except Disconnected:
        if patience is not None and time.monotonic() - lost >= patience:
            raise
        return None


def _is_loss(error: Exception, display: Display) -> bool:
    """Whether it says only that this connection is lost, perhaps in a TaskGroup's group."""
    if group := getattr(error, "exceptions", ()):
        return all(_is_loss(member, display) for member in group)
    return isinstance(error, Disconnected) and error is display._session.link.ending


def run(main: Callable[[Display], Result], path: SocketPath = None, *,
        patience: float | None = None) -> Result:
    """Connects and gives what `main` returns, calling it anew each time the daemon restarts.

    The daemon holds its old picture for a moment, until the first commit. If it is not there at
    the start, or not back after `patience` seconds, this raises Disconnected.
    """
    display = _connect(path)
    while True:
        with display:
            try:
                return main(display)
            except Exception as error:
                if not _is_loss(error, display):
                    raise
        lost, again = time.monotonic(), None
        while not again:
            time.sleep(RETRY)
            again = _try_again(path, lost, patience)
        display = again


async def run_async(main: Callable[[Display], Awaitable[Result]], path: SocketPath = None, *,
                    patience: float | None = None) -> Result:
    """run(), for asyncio."""
    import asyncio
    display = _connect(path)
    while True:
        with display:
            try:
                return await main(display)
            except Exception as error:
                if not _is_loss(error, display):
                    raise
        lost, again = time.monotonic(), None
        while not again:
            await asyncio.sleep(RETRY)
            # systemd accepts a connection at once, long before the new daemon answers it.
            again = await asyncio.to_thread(_try_again, path, lost, patience)
        display = again
