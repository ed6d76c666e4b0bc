"""Tokens to a tree of groups and environments, and a cursor that reads arguments from it."""

import re

from msgspec import Struct

from kgaug import limits
from kgaug.errors import InputError
from kgaug.papers.latex.commands import KINDS

NESTING = 80
_OPTION_NODES = 60  # a bracket that does not close within these is text


class Group(Struct, frozen=True):
    """What stands between braces, or in an environment if it has a name."""

    nodes: "list[Node]"
    name: str = ""


Node = str | Group


def build_tree(tokens: list[str]) -> list[Node]:
    """Nest the tokens. As in TeX, a stray brace is survived; a paper that stops too early is not."""
    opened = [Group([])]
    position = 0
    while position < len(tokens):
        token, position = tokens[position], position + 1
        name = ""
        if token in ("\\begin", "\\end") and _is_braced(tokens[position : position + 3]):
            name, position = tokens[position + 1].strip(), position + 3
        if token == "\\end" and name == "document":
            return opened[0].nodes
        if token == "{" or (token == "\\begin" and name):
            opened[-1].nodes.append(group := Group([], name))
            opened.append(group)
            limits.require(len(opened), NESTING, "groups inside one another")
        elif token == "}":
            if len(opened) > 1 and not opened[-1].name:
                opened.pop()
        elif name:
            depths = [depth for depth, group in enumerate(opened) if group.name == name]
            del opened[max(depths, default=len(opened)) :]
        else:
            opened[-1].nodes.append(token)
    if unclosed := [group.name for group in opened if group.name.rstrip("*") in {"document", *KINDS["tabular"]}]:
        raise InputError(f"\\begin{{{unclosed[-1]}}} is never closed; the file may be cut short")
    return opened[0].nodes


def _is_braced(tokens: list[str]) -> bool:
    return len(tokens) == 3 and tokens[0] == "{" and tokens[2] == "}"


def source_of(nodes: list[Node]) -> str:
    """Return a short argument, such as a label or a count, as it was written."""
    return "".join(node if isinstance(node, str) else source_of(node.nodes) for node in nodes).strip()


class Cursor:
    def __init__(self, nodes: list[Node]) -> None:
        self._ahead = nodes[::-1]

    def __iter__(self) -> "Cursor":
        return self

    def __next__(self) -> Node:
        if not self._ahead:
            raise StopIteration
        return self._ahead.pop()

    def required(self) -> list[Node]:
        """Take a group, or else one command or character."""
        if self._peek() is None:
            return []
        node = self._ahead.pop()
        if isinstance(node, Group):
            return [node] if node.name else node.nodes
        if node[0] == "\\":
            return [node]
        self._ahead += filter(None, [node.lstrip()[1:]])
        return [node.lstrip()[0]]

    def optional(self, like: re.Pattern[str] | None = None) -> list[Node]:
        """Take what stands in square brackets, if that is next and has this form."""
        near = self._ahead[-_OPTION_NODES:][::-1] if self._peek() == "[" else []
        if "]" not in near:
            return []
        inside = near[1 : near.index("]")]
        if like and not like.search(source_of(inside)):
            return []
        del self._ahead[-len(inside) - 2 :]
        return inside

    def skip(self, signature: str) -> None:
        """Pass over arguments, named by their opening brackets."""
        for bracket in signature:
            if bracket == "{":
                self.required()
            elif bracket == "[":
                self.optional()
            elif isinstance(node := self._peek(), str) and node.lstrip().startswith("("):
                next((text for text in self if isinstance(text, str) and ")" in text), None)

    def is_at(self, start: re.Pattern[str]) -> bool:
        return isinstance(node := self._peek(), str) and start.match(node) is not None

    def drop(self, start: re.Pattern[str]) -> None:
        """Pass over the start of the text that is next, if it has this form."""
        if isinstance(node := self._peek(), str):
            self._ahead[-1:] = filter(None, [start.sub("", node)])

    def _peek(self) -> Node | None:
        while self._ahead and isinstance(node := self._ahead[-1], str) and node.isspace():
            self._ahead.pop()
        return self._ahead[-1] if self._ahead else None
