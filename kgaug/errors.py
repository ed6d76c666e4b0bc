"""Every error that kgaug raises on purpose. Each message is one line that names the cause."""

from collections.abc import Iterator
from contextlib import contextmanager


class KgaugError(Exception):
    """The base class: catch this to handle any mistake in the input or the workspace."""


class InputError(KgaugError):
    """A page, table or KB file cannot be read."""


class LimitError(InputError):
    """An input is past one of the stated limits."""


class QueryError(KgaugError):
    """A SPARQL query cannot be run."""


class WorkspaceError(KgaugError):
    """The workspace is missing, in use, or does not fit the request."""


class BusyError(WorkspaceError):
    """Another writer holds the workspace."""


class RemoteError(KgaugError):
    """A SPARQL endpoint or a cluster does not answer as it should."""


class UsageError(KgaugError):
    """An argument is not one of those allowed."""


@contextmanager
def needs_extra(name: str) -> Iterator[None]:
    """Turn a failed import into advice."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise KgaugError(f"{error.name} is not installed; run `pip install 'kgaug[{name}]'`") from None


def one_line(error: BaseException) -> str:
    """Return another library's error as a short line."""
    text = " ".join(str(error).split()) or type(error).__name__
    return text if len(text) <= 200 else text[:200] + "…"
