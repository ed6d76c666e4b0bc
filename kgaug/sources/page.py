"""The records that sources give."""

from typing import Literal

from msgspec import Struct
from w3lib.encoding import html_to_unicode

Format = Literal["html", "wikitext", "csv", "tsv", "xlsx", "json", "paper"]


class Page(Struct, frozen=True):
    """One capture of one page, or one file of tables."""

    file: str  # as the user would name it
    path: str  # absolute: the page's identity where it has no URL
    format: Format
    content: bytes
    captured: float = 0.0  # seconds since 1970
    url: str = ""
    content_type: str = ""
    title: str = ""  # the subject, where the source or the user names it
    line: int = 0  # in a JSON Lines file

    @property
    def text(self) -> str:
        return html_to_unicode(self.content_type or None, self.content, url=self.url or None)[1]


class Skipped(Struct, frozen=True):
    """An input that could not be read, and why."""

    file: str
    reason: str


class Target(Struct, frozen=True):
    """An article of a site, as a link or the article itself names it."""

    site: str
    title: str
    id: str = ""

    @property
    def key(self) -> str:
        return f"{self.site}/{self.id}" if self.id else f"{self.site}/title/{self.title}"


class Subject(Struct, frozen=True):
    """What a page is about."""

    name: str = ""
    sense: str = ""
    url: str = ""
    target: Target | None = None

    @property
    def title(self) -> str:
        return f"{self.name}（{self.sense}）" if self.sense else self.name
