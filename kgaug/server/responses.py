"""What all screens share: the language, the notice after an action, and the page for an error."""

import re
import shlex
from collections.abc import Sequence
from urllib.parse import urlsplit

from fastapi import APIRouter, Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse

from kgaug.messages import Translatable
from kgaug.server.guard import credentials
from kgaug.server.notices import Button, Notice
from kgaug.server.state import state_of
from kgaug.views.render import render
from kgaug.views.translation import language_for

router = APIRouter()

_LANGUAGE_COOKIE = "kgaug-language"
_NOTICE_COOKIE = "kgaug-notice"
_A_YEAR = 365 * 24 * 3600
# Browsers take a path that starts with `//` or `/\` for another site.
_LOCAL_ADDRESS = re.compile(r"/(?![/\\])[^\x00-\x1f\x7f]*")


def page(request: Request, template: str, status: int = 200, /, **values: object) -> HTMLResponse:
    """Render a screen. Its template also gets `path`, `here` (the path with its query) and `notice`."""
    notice = state_of(request).notices.take(request.cookies.get(_NOTICE_COOKIE, ""))
    here = _address(str(request.url)) if request.method == "GET" else (_referrer(request) or "/")
    html = render(template, language_of(request), path=request.url.path, here=here, notice=notice, **values)
    return HTMLResponse(html, status)


def done(
    request: Request, back: str, *texts: Translatable, command: Sequence[object] = (), undo: Button | None = None
) -> Response:
    """End an action: go to `back`, and say there what was done. `command` has the arguments of `kgaug` for the same."""
    typed = shlex.join(["kgaug", *map(str, command)]) if command else ""
    return _redirect(request, back, Notice(texts, typed, undo))


def problem(request: Request, status: int, cause: Translatable) -> Response:
    """Say what went wrong. An action that is refused leads back to its screen, and anything else to an error page."""
    back = _referrer(request)
    if request.method == "POST" and back:
        return _redirect(request, back, Notice((cause,), is_error=True))
    if back == _address(str(request.url)):
        back = ""
    return page(request, "problem.html", status, status=status, problem=cause, back=back)


def author_of(request: Request) -> str:
    """Return who decides: the user of basic authentication, or else the server's `--author`."""
    return credentials(request)[0] or state_of(request).author


def language_of(request: Request) -> str:
    return language_for(request.cookies.get(_LANGUAGE_COOKIE) or request.headers.get("accept-language", ""))


def local_address(address: str) -> str:
    """Return an address if it is on this server, and else that of the overview."""
    return address if _LOCAL_ADDRESS.fullmatch(address) else "/"


@router.get("/language")
def choose_language(to: str = "", back: str = "/") -> Response:
    response = RedirectResponse(local_address(back), 303)
    response.set_cookie(_LANGUAGE_COOKIE, language_for(to), max_age=_A_YEAR, samesite="lax")
    return response


def _redirect(request: Request, back: str, notice: Notice) -> Response:
    response = RedirectResponse(local_address(back), 303)
    response.set_cookie(_NOTICE_COOKIE, state_of(request).notices.put(notice), httponly=True, samesite="strict")
    return response


def _referrer(request: Request) -> str:
    """Return the screen that a request came from, if it was one of ours."""
    referrer = request.headers.get("referer", "")
    return local_address(_address(referrer)) if referrer.startswith(str(request.base_url)) else ""


def _address(url: str) -> str:
    parts = urlsplit(url)
    return f"{parts.path}?{parts.query}" if parts.query else parts.path
