"""What the user says about asking."""

from urllib.parse import urlsplit

from msgspec import Struct

from kgaug.errors import UsageError
from kgaug.identity import public_url

TOKEN_VARIABLE = "KGAUG_ASK_TOKEN"


class Ask(Struct, frozen=True):
    """A language model, at a server with the OpenAI chat API, and how much to ask of it."""

    url: str
    model: str
    limit: int = 1000  # of requests in one run, retries included
    doubt: float = 0.5  # the least share of a table's facts that must be in doubt
    timeout: float = 300  # seconds for one answer
    parallel: int = 4  # requests at a time

    def __post_init__(self) -> None:
        if not _is_web_address(self.url):
            raise UsageError("--ask takes the URL of a server, such as http://localhost:8080/v1")
        if public_url(self.url) != self.url:
            raise UsageError(f"the URL for --ask holds a login or a key; give the key in {TOKEN_VARIABLE}")
        if not self.model.strip():
            raise UsageError("--ask needs --model, the name by which the server knows the model")
        if not (self.limit >= 0 and self.parallel >= 1 and self.timeout > 0 and 0 <= self.doubt <= 1):
            raise UsageError(
                "--ask-limit takes 0 or more, --ask-parallel 1 or more, --ask-timeout more than 0,"
                " and --ask-doubt from 0 to 1"
            )

    @property
    def base_url(self) -> str:
        """The root of the API, whether the user gave that, the server alone, or the address of its chat."""
        parts = urlsplit(self.url)
        path = parts.path.rstrip("/").removesuffix("/chat/completions") if parts.path.strip("/") else "/v1"
        return f"{parts.scheme}://{parts.netloc}{path}"


def _is_web_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        return parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False
