"""Every error that kgaug raises on purpose. Each message is one line that names the cause."""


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


class UsageError(KgaugError):
    """An argument is not one of those allowed."""


def one_line(error: BaseException) -> str:
    """Return another library's error as a short line."""
    text = " ".join(str(error).split()) or type(error).__name__
    return text if len(text) <= 200 else text[:200] + "…"
