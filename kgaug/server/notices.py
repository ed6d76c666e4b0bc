"""What an action did, told once on the page that follows it."""

import secrets
import threading

from msgspec import Struct

from kgaug.messages import Translatable

_MOST_WAITING = 100  # a browser fetches its notice at once; those that scripts leave are dropped


class Button(Struct, frozen=True):
    """A button that posts fields to a path. The field `back` is added, with the address of the page that shows it."""

    label: Translatable
    path: str
    fields: dict[str, str] = {}


class Notice(Struct, frozen=True):
    texts: tuple[Translatable, ...]
    command: str = ""  # that does the same in a terminal
    undo: Button | None = None
    is_error: bool = False


class Notices:
    """They stay in the server, and the browser holds only a key. So no other page can put words in our mouth."""

    def __init__(self) -> None:
        self._waiting: dict[str, Notice] = {}
        self._lock = threading.Lock()

    def put(self, notice: Notice) -> str:
        key = secrets.token_urlsafe(12)
        with self._lock:
            if len(self._waiting) >= _MOST_WAITING:
                del self._waiting[next(iter(self._waiting))]
            self._waiting[key] = notice
        return key

    def take(self, key: str) -> Notice | None:
        with self._lock:
            return self._waiting.pop(key, None)
