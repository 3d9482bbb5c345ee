"""Messages between the session's process and the tracker's. Neither side can ever block the other."""

import pickle
import threading
from contextlib import suppress
from enum import Enum, auto
from queue import Empty, SimpleQueue
from typing import IO


class Signal(Enum):
    ALIVE = auto()  # from the tracker, during a long step
    ABORT = auto()  # to the tracker: give up that step
    CLOSED = auto()  # the other side has gone


class Channel:
    """Both ends are gazelab's own processes, so pickle is safe here."""

    def __init__(self, incoming: IO[bytes], outgoing: IO[bytes]) -> None:
        self._inbox: SimpleQueue[object] = SimpleQueue()
        self._outbox: SimpleQueue[bytes] = SimpleQueue()
        self._closed = False
        threading.Thread(target=self._read, args=(incoming,), daemon=True).start()
        threading.Thread(target=self._write, args=(outgoing,), daemon=True).start()

    @property
    def backed_up(self) -> bool:
        return not self._outbox.empty()

    def send(self, message: object) -> None:
        self._outbox.put(pickle.dumps(message))

    def receive(self, timeout_s: float | None) -> object:
        """None if nothing comes in time. Once the other side has gone, always Signal.CLOSED."""
        with suppress(Empty):
            message = Signal.CLOSED if self._closed else self._inbox.get(timeout=timeout_s)
            self._closed = message is Signal.CLOSED
            return message
        return None

    def close(self) -> None:
        self._outbox.put(b"")

    def _read(self, incoming: IO[bytes]) -> None:
        try:
            with incoming, suppress(EOFError, OSError, pickle.UnpicklingError):
                while True:
                    self._inbox.put(pickle.load(incoming))
        finally:
            self._inbox.put(Signal.CLOSED)

    def _write(self, outgoing: IO[bytes]) -> None:
        with suppress(OSError), outgoing:
            while data := self._outbox.get():
                outgoing.write(data)
                outgoing.flush()
