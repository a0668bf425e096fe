"""A connection's transactions, ids and pending answers."""

from __future__ import annotations

import sys
from collections import deque
from contextlib import suppress
from typing import TYPE_CHECKING, Any, Callable, Generator, Iterable
from weakref import WeakValueDictionary

from ._errors import Error, NotFound, NotSaved, ProtocolError, Refused
from ._generated import events, requests
from ._generated.constants import MAX_ID, MAX_MESSAGE, STAGE, Stage
from ._link import Link

if TYPE_CHECKING:
    from ._canvas import Recording
    from ._generated.kinds import Object

UNHEARD_REFUSALS = 64
OUR_MODULES = ("blitd.", "contextlib")


class Id:
    """An id, which is released when the program lets go of it."""
    __slots__ = ("number", "_dropped")

    def __init__(self, number: int, dropped: list[int]) -> None:
        self.number = number
        self._dropped = dropped

    def __del__(self) -> None:
        # This can run in the middle of anything, so it only leaves a note for the next commit.
        self._dropped.append(self.number)


class Query:
    """A request that is answered under its serial."""

    def __init__(self, collects: bool, receive: Callable[[Any, int], Any] | None) -> None:
        self.collects = collects  # whether events without a serial make up the answer
        self.receive = receive  # makes the result of the last event, while its descriptor is open
        self.parts: list[Any] = []
        self.result: Any = None
        self.failure: Error | None = None
        self.done = False
        self.awaited = True


class Transaction:
    """Edits that take effect together or not at all. Display.transaction() makes one."""
    time: float | None = None
    """When it was shown, on time.monotonic(), if it was asked to tell."""
    visible: bool = False
    """Whether an output showed it, if it was asked to tell."""

    def __init__(self, session: Session, until: Iterable[Stage], wait: bool) -> None:
        self._session = session
        self._due: set[Stage] = {"applied", *until}
        STAGE.encode("until", self._due)
        self._waits = wait
        self._serial = 0
        self._doomed = False
        self._failure: Error | None = None
        self._undo: list[Callable[[], object]] = []
        self._endings: list[Callable[[], object]] = []
        self._released: list[int] = []

    @property
    def done(self) -> bool:
        """Whether wait() would return or raise at once."""
        if self._due:
            self._session.link.catch_up()
        return not self._due

    def wait(self) -> None:
        """Waits until it has reached its stages. In asyncio, await the transaction itself."""
        self._begin_waiting()
        self._session.link.wait(lambda: not self._due)
        self._conclude()

    def __await__(self) -> Generator[Any, None, None]:
        self._begin_waiting()
        yield from self._session.link.wait_async(lambda: not self._due).__await__()
        self._conclude()

    def _begin_waiting(self) -> None:
        if self._due and not self._serial:
            raise Error("the transaction is not committed yet; wait after its `with` block")
        self._waits = True

    def _conclude(self) -> None:
        if self._failure:
            with suppress(ValueError):
                self._session.unheard.remove(self._failure)
            raise self._failure

    def _roll_back(self) -> None:
        while self._undo:
            self._undo.pop()()
        self._due.clear()

    def __enter__(self) -> Transaction:
        if self._serial or not self._due:
            raise Error("the transaction has ended; call transaction() for a new one")
        return self._session.begin(self)

    def __exit__(self, kind: object, error: object, traceback: object) -> None:
        committed = self._session.end(failed=kind is not None)
        if committed and committed._waits:
            committed.wait()

    async def __aenter__(self) -> Transaction:
        return self.__enter__()

    async def __aexit__(self, kind: object, error: object, traceback: object) -> None:
        committed = self._session.end(failed=kind is not None)
        if committed and committed._waits:
            await committed


def checked(message: bytes) -> bytes:
    """The daemon would hang up on a message that is too long."""
    if len(message) > MAX_MESSAGE:
        raise ValueError(f"that takes {len(message)} bytes; send at most {MAX_MESSAGE} at a time")
    return message


class Session:
    """`notify` gets each event that answers nothing."""

    def __init__(self, path: str, notify: Callable[[Any], None]) -> None:
        self.link = Link(path, self._dispatch)
        self.objects: WeakValueDictionary[int, Object] = WeakValueDictionary()
        self.recordings: dict[int, Recording] = {}  # of the open transaction, by drawing
        self.unheard: deque[Error] = deque(maxlen=UNHEARD_REFUSALS)
        self.open: Transaction | None = None
        self.has_found = False
        self._notify = notify
        self._depth = 0
        self._serial = 0
        self._queries: dict[int, Query] = {}
        self._commits: dict[int, Transaction] = {}
        self._highest_id = 0
        self._spare_ids: list[int] = []
        self._dropped_ids: list[int] = []
        self._marks: dict[tuple[str, int], int] = {}
        self._mark = 0

    def new_id(self) -> Id:
        with self.link.lock:
            if self._spare_ids:
                return Id(self._spare_ids.pop(), self._dropped_ids)
            if self._highest_id == MAX_ID:
                raise Error(f"a connection has at most {MAX_ID} handles; let go of some and commit")
            self._highest_id += 1
            return Id(self._highest_id, self._dropped_ids)

    def release_dropped(self) -> None:
        """A found object may have several ids, and its events must not come under a dropped one."""
        with self.link.lock:
            if self.has_found and self._dropped_ids and not self.open:
                self._commit(Transaction(self, (), False))

    def _next_serial(self) -> int:
        self._serial = self._serial % 0xffffffff + 1
        return self._serial

    def in_transaction(self) -> bool:
        """Whether this thread has one open, and so holds the lock."""
        with self.link.lock:
            return self.open is not None

    def transaction(self) -> Transaction:
        return Transaction(self, (), True)

    def begin(self, transaction: Transaction) -> Transaction:
        """A transaction inside another joins it, and one of another thread waits for its end."""
        self.link.lock.acquire()
        self.open = self.open or transaction
        self.open._due |= transaction._due
        self._depth += 1
        return self.open

    def end(self, failed: bool) -> Transaction | None:
        """Gives the transaction, if this commits it."""
        try:
            return self._end(failed)
        finally:
            self.link.lock.release()

    def _end(self, failed: bool) -> Transaction | None:
        transaction = self.open
        assert transaction
        transaction._doomed |= failed
        self._depth -= 1
        if self._depth:
            return None
        if not transaction._doomed:
            self.send_recordings()
        self.open, self._mark = None, 0
        self.recordings.clear()
        while transaction._endings:
            transaction._endings.pop()()
        if not transaction._doomed:
            self._commit(transaction)
            return transaction
        transaction._roll_back()
        transaction._failure = Error(
            "an exception left a transaction or lock inside this one, so none of it took effect")
        self.link.send(requests.discard())
        self.link.flush()
        if not failed:
            raise transaction._failure
        return None

    def _commit(self, transaction: Transaction) -> None:
        while self._dropped_ids:
            transaction._released.append(self._dropped_ids.pop())
            self.link.send(requests.release(transaction._released[-1]))
        transaction._serial = self._next_serial()
        self._commits[transaction._serial] = transaction
        self.link.send(requests.commit(transaction._serial, transaction._due))
        if not transaction._waits:
            self.link.catch_up()

    def caller(self) -> int:
        """A mark for the program's line that is running, so that a refusal can point to it."""
        frame = sys._getframe(1)
        while frame.f_back and frame.f_globals.get("__name__", "").startswith(OUR_MODULES):
            frame = frame.f_back
        line = frame.f_code.co_filename, frame.f_lineno
        return self._marks.setdefault(line, len(self._marks) + 1)

    def edit(self, *messages: bytes, undo: Callable[[], object] | None = None,
             mark: int = 0) -> None:
        """Adds to the open transaction, or else makes one of these alone."""
        if not self.in_transaction():
            with self.transaction():
                return self.edit(*messages, undo=undo)
        assert self.open
        if undo:
            self.open._undo.append(undo)
        for message in messages:
            checked(message)
        mark = mark or self.caller()
        if mark != self._mark:
            self._mark = mark
            self.link.send(requests.mark(mark))
        for message in messages:
            self.link.send(message)

    def at_end(self, call: Callable[[], object]) -> None:
        """Calls it when the open transaction ends, whichever way."""
        assert self.open
        self.open._endings.append(call)

    def send_recordings(self, wanted: Callable[[Recording], bool] = lambda _: True) -> None:
        """A drawing's batch is one value, held back until the commit or what could undo it."""
        for recording in self.recordings.values() if self.in_transaction() else ():
            if recording.mark and wanted(recording):
                self.edit(recording.request(), mark=recording.mark)
                recording.mark = 0

    def tell(self, message: bytes) -> None:
        """Sends a request that acts at once and has no answer."""
        with self.link.lock:
            self.link.send(checked(message))
            self.link.catch_up()

    def _start(self, request: Callable[[int], bytes], query: Query) -> Query:
        with self.link.lock:
            serial = self._next_serial()
            message = checked(request(serial))
            self._queries[serial] = query
            self.link.send(message)
        return query

    def ask(self, request: Callable[[int], bytes], collects: bool = False,
            receive: Callable[[Any, int], Any] | None = None) -> Query:
        """`request` makes the message from a serial."""
        query = self._start(request, Query(collects, receive))
        self.link.wait(lambda: query.done)
        if query.failure:
            raise query.failure
        return query

    async def ask_async(self, request: Callable[[int], bytes]) -> None:
        query = self._start(request, Query(False, None))
        await self.link.wait_async(lambda: query.done)
        if query.failure:
            raise query.failure

    def ask_later(self, request: Callable[[int], bytes],
                  receive: Callable[[Any, int], Any]) -> Query:
        """Nobody waits, so a refusal is raised in place of an event."""
        query = Query(False, receive)
        query.awaited = False
        self._start(request, query)
        self.link.catch_up()
        return query

    def _refusal(self, event: events.Refused) -> Refused:
        where = next((f"{file}:{line}" for (file, line), mark in self._marks.items()
                      if mark == event.mark), "")
        kind = NotFound if event.error == "not_found" else Refused
        return kind(event.message, event.error, event.request, event.field, where)

    def _dispatch(self, event: Any, descriptor: int) -> None:
        serial = getattr(event, "serial", 0)
        if isinstance(event, events.Refused) and not serial:
            self.link.end(ProtocolError(event.message))
        elif serial in self._commits:
            self._answer_commit(self._commits[serial], event)
        elif serial in self._queries and not isinstance(event, events.Output):
            self._answer_query(self._queries.pop(serial), event, descriptor)
        elif isinstance(
                event, (events.Entry, events.Value, events.Status, events.Overlap, events.Mode)):
            # The daemon answers in order, so these belong to the oldest query that has parts.
            for query in [query for query in self._queries.values() if query.collects][:1]:
                query.parts.append(event)
        else:
            self._notify(event)

    def _answer_query(self, query: Query, event: Any, descriptor: int) -> None:
        query.done = True
        try:
            if isinstance(event, events.Refused):
                raise self._refusal(event)
            query.result = query.receive(event, descriptor) if query.receive else event
        except Error as failure:
            query.failure = failure
            if not query.awaited:
                self.unheard.append(failure)

    def _answer_commit(self, transaction: Transaction, event: Any) -> None:
        # Every event that could name one of these ids has come by now.
        self._spare_ids += transaction._released
        transaction._released.clear()
        if isinstance(event, events.Refused):
            transaction._failure = self._refusal(event)
            transaction._roll_back()
        elif isinstance(event, events.Applied):
            transaction._undo.clear()
            transaction._due.discard("applied")
        elif isinstance(event, events.Shown):
            transaction.time, transaction.visible = event.time, bool(event.visible)
            transaction._due.discard("shown")
        elif isinstance(event, events.Saved):
            transaction._failure = NotSaved(event.message) if event.error else None
            transaction._due.discard("saved")
        if not transaction._due:
            del self._commits[transaction._serial]
            if transaction._failure and not transaction._waits:
                self.unheard.append(transaction._failure)
