"""Requests to a server with the OpenAI chat API. The `openai` package retries them, and honours `Retry-After`."""

import threading
from typing import Any, Literal, Self
from urllib.parse import parse_qsl, urlsplit

import msgspec
from msgspec import Struct

from kgaug.asking.answers import schema
from kgaug.asking.options import TOKEN_VARIABLE, Ask
from kgaug.asking.prompt import Prompt
from kgaug.errors import needs_extra, one_line
from kgaug.remote.login import Login

with needs_extra("ask"):
    import openai

_MOST_TOKENS = 4096  # of an answer, which takes about 150, and of the thoughts that some models write before it
_RETRIES = 2
_CONNECT_SECONDS = 10
_OF_THE_REQUEST = (400, 413, 422)  # statuses that blame what was sent, and not the server


class Reply(Struct, frozen=True):
    text: str
    is_cut: bool


class Failure(Struct, frozen=True):
    reason: str
    cause: Literal["server", "request", "limit"]


class _Message(Struct):
    content: str | None = None


class _Choice(Struct):
    message: _Message
    finish_reason: str | None = None


class _Usage(Struct):
    total_tokens: int = 0


class _Completion(Struct):
    """The parts of a chat completion that are used. The package itself checks none."""

    choices: list[_Choice]
    usage: _Usage | None = None


class _LimitError(openai.OpenAIError):
    """The package lets its own errors through, and does not retry them."""


class ChatClient:
    """It may be used by several threads. It counts every request, and makes none past the limit."""

    def __init__(self, ask: Ask) -> None:
        self.requests = self.tokens = 0
        self._ask = ask
        self._login = Login("ASK")
        self._lock = threading.Lock()
        self._is_plain = False  # the server has refused the options of a request, and takes it without them
        # What the environment holds for OpenAI's own service is not for whichever server this is.
        headers: dict[str, Any] = dict.fromkeys(("OpenAI-Organization", "OpenAI-Project"), openai.omit)
        self._openai = openai.OpenAI(
            api_key=self._login.token or "none",
            base_url=ask.base_url,
            default_query=dict(parse_qsl(urlsplit(ask.url).query)),
            default_headers=headers | {"Authorization": f"Bearer {self._login.token or 'none'}"},
            timeout=openai.Timeout(ask.timeout, connect=min(_CONNECT_SECONDS, ask.timeout)),
            max_retries=_RETRIES,
            http_client=openai.DefaultHttpxClient(follow_redirects=False, event_hooks={"request": [self._count]}),
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._openai.close()

    def reply(self, prompt: Prompt) -> Reply | Failure:
        try:
            completion = self._complete(prompt)
        except _LimitError:
            return Failure("the limit of requests is reached", "limit")
        except openai.APITimeoutError:
            return Failure(f"no answer came within {self._ask.timeout:g} seconds", "server")
        except openai.APIConnectionError as error:
            return Failure(f"the server cannot be reached ({self._quoted(error.__cause__ or error)})", "server")
        except openai.APIStatusError as error:
            return self._refusal(error)
        except (msgspec.DecodeError, UnicodeDecodeError):
            return Failure("the server's reply is no chat completion", "server")
        if completion.usage:
            with self._lock:
                self.tokens += completion.usage.total_tokens
        if not completion.choices:
            return Failure("the server's reply has no answer", "server")
        choice = completion.choices[0]
        return Reply(choice.message.content or "", choice.finish_reason == "length")

    def _complete(self, prompt: Prompt) -> _Completion:
        """Ask for a repeatable answer that fits the schema. Some servers and models refuse those options."""
        if self._is_plain:
            return self._post(prompt)
        form = {"type": "json_schema", "json_schema": {"name": "interpretation", "schema": schema()}}
        try:
            return self._post(prompt, temperature=0, max_tokens=_MOST_TOKENS, response_format=form)
        except (openai.BadRequestError, openai.UnprocessableEntityError):
            completion = self._post(prompt)
            self._is_plain = True
            return completion

    def _post(self, prompt: Prompt, **options: Any) -> _Completion:  # noqa: ANN401
        response = self._openai.chat.completions.with_raw_response.create(
            model=self._ask.model,
            messages=[{"role": "system", "content": prompt.instructions}, {"role": "user", "content": prompt.table}],
            **options,
        )
        return msgspec.json.decode(response.content, type=_Completion)

    def _count(self, _: object) -> None:
        with self._lock:
            if self.requests >= self._ask.limit:
                raise _LimitError
            self.requests += 1

    def _refusal(self, error: openai.APIStatusError) -> Failure:
        status = error.status_code
        if status in (401, 403):  # whose text often quotes a part of the key
            return Failure(f"the server answers {status}; check {TOKEN_VARIABLE}", "server")
        said = error.body.get("message", error.body) if isinstance(error.body, dict) else error.body
        reason = f"the server answers {status} ({self._quoted(said)})" if said else f"the server answers {status}"
        return Failure(reason, "request" if status in _OF_THE_REQUEST else "server")

    def _quoted(self, said: object) -> str:
        return one_line(Exception(self._login.redacted(str(said), self._ask.url)))


def check_setup(ask: Ask) -> None:
    """Fail now if the key is unfit, and not after hours of reading. Importing this module checks for the extra."""
    with ChatClient(ask):
        pass
