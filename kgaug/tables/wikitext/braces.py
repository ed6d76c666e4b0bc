"""Finds templates and parameters by their braces, as MediaWiki does, and replaces the innermost first."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from kgaug import limits

_TOKEN = re.compile(r"(\{\{+|\}+-?|\[\[|\]\]|-\{(?!\{)|[|=])")


class Part(NamedTuple):
    """What stands between two pipes."""

    text: str
    equals: int  # where its own first `=` is, or -1


Replace = Callable[[list[Part]], str]


@dataclass(slots=True)
class _Opening:
    kind: str  # {{, [[ or -{
    start: int  # its place among the pieces
    separators: int  # how many had been seen before it
    braces: int = 0  # that are still open
    height: int = 0  # of what is nested in it


def replace_braces(text: str, template: Replace, parameter: Replace) -> str:
    """Replace each `{{…}}` and `{{{…}}}`. What is never closed stays as it is."""
    return _Scanner(template, parameter).scan(text)


class _Scanner:
    def __init__(self, template: Replace, parameter: Replace) -> None:
        self._template = template
        self._parameter = parameter
        self._pieces: list[str] = []
        self._separators: list[int] = []  # the places of the pipes and equals signs that no link has claimed
        self._open: list[_Opening] = []
        self._open_templates = 0

    def scan(self, text: str) -> str:
        for number, piece in enumerate(_TOKEN.split(text)):
            is_token = number % 2
            if is_token and piece[0] == "}":
                self._close_braces(piece)
                continue
            if is_token:
                self._note(piece)
            if piece:
                self._pieces.append(piece)
        return "".join(self._pieces)

    def _note(self, token: str) -> None:
        if token in "|=":
            self._separators.append(len(self._pieces))
        elif token == "]]":
            self._close_shield("[[")
        else:
            self._open.append(_Opening(token[:2], len(self._pieces), len(self._separators), len(token)))
            if token.startswith("{{"):
                self._open_templates += 1

    def _close_shield(self, kind: str) -> None:
        """The pipes inside a link or a language variant do not divide a template."""
        if self._open and self._open[-1].kind == kind:
            del self._separators[self._pop().separators :]

    def _close_braces(self, token: str) -> None:
        count = token.count("}")
        while count >= 2 and self._open_templates:
            while self._open[-1].kind != "{{":  # a link that was never closed
                self._pop()
            count -= self._close_template(count)
        if count and token[-1] == "-":
            self._close_shield("-{")
        self._pieces.append("}" * count + token.lstrip("}"))

    def _close_template(self, available: int) -> int:
        """Replace the innermost template or parameter, and return how many braces that took."""
        opening = self._open[-1]
        used = min(opening.braces, available, 3)
        opening.height += 1
        limits.require(opening.height, limits.TEMPLATE_DEPTH, "templates inside one another")
        parts = self._take_parts(opening)
        opening.braces -= used
        if opening.braces < 2:
            self._pieces[opening.start] = "{" * opening.braces
            self._pop()
            self._open_templates -= 1
        self._pieces.append(self._parameter(parts) if used == 3 else self._template(parts))
        return used

    def _take_parts(self, opening: _Opening) -> list[Part]:
        parts = []
        start, equals = opening.start + 1, -1
        for place in self._separators[opening.separators :]:
            if self._pieces[place] == "|":
                parts.append(Part("".join(self._pieces[start:place]), equals))
                start, equals = place + 1, -1
            elif equals < 0:
                equals = sum(map(len, self._pieces[start:place]))
        parts.append(Part("".join(self._pieces[start:]), equals))
        del self._pieces[opening.start + 1 :]
        del self._separators[opening.separators :]
        return parts

    def _pop(self) -> _Opening:
        closed = self._open.pop()
        if self._open:
            self._open[-1].height = max(self._open[-1].height, closed.height)
        return closed
