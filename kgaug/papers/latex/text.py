"""The text that a reader would see."""

import re
import unicodedata

from kgaug.papers.latex.commands import ACCENTS, DROPPED, ENVIRONMENTS, KINDS, SYMBOLS
from kgaug.papers.latex.tree import Cursor, Group, Node
from kgaug.papers.model import CITATION
from kgaug.tables.grid import clean

_SCRIPT = "\ue000"  # where a subscript or superscript starts
_SPECIAL = {"$": "", "~": " ", "&": " ", "\n": " ", "^": _SCRIPT, "_": _SCRIPT}
_LENGTH = re.compile(r"^(?:\s*(?:=|width|height|depth)?\s*-?[\d.]+\s*(?:pt|em|ex|mm|cm|in)\b)+")
_SPACING = re.compile(r"\d\s*(?:pt|em|ex|mm|cm|in)|\\")
_PUNCTUATION = re.compile(r"[-.,:;!?/')]")
_STAR = re.compile(r"^\*")


class TextCollector:
    """Collects text. A subclass takes the commands and environments that mean more to it."""

    def __init__(self) -> None:
        self.parts: list[str] = []
        self.bold = False

    def write(self, nodes: list[Node] | Cursor) -> None:
        cursor = nodes if isinstance(nodes, Cursor) else Cursor(nodes)
        for node in cursor:
            if isinstance(node, Group):
                if node.name:
                    self.environment(node.name.rstrip("*"), body_of(node))
                else:
                    self.write(node.nodes)
            elif node[0] == "\\":
                self.command(node[1:], cursor)
            else:
                self.parts.append(_SPECIAL.get(node, node))

    def environment(self, name: str, body: Cursor) -> None:
        if name not in KINDS["unread"]:
            self.parts.append(" ")
            self.write(body)

    def command(self, name: str, cursor: Cursor) -> None:
        self.bold = self.bold or name in KINDS["bold"]
        if name in KINDS["citation"]:
            cursor.skip("[[{")
            self.parts.append(f" {CITATION}")
        elif name in KINDS["reference"] or name == "label":
            cursor.skip("{")
        elif name in ACCENTS:
            letters = text_of([node for node in cursor.required()[:1] if isinstance(node, str)])
            self.parts.append(letters and letters[0] + ACCENTS[name] + letters[1:])
        elif name in ("textsuperscript", "textsubscript"):
            self.parts.append(_SCRIPT)
        elif name in ("multicolumn", "multirow"):
            cursor.skip("{{" if name == "multicolumn" else "[{[{[")
        elif name == "xspace":
            self.parts.append("" if cursor.is_at(_PUNCTUATION) else " ")
        elif name in KINDS["fraction"]:
            self.write(cursor.required())
            self.parts.append("⁄")
        elif name in KINDS["before_length"]:
            cursor.drop(_LENGTH)
        elif name in KINDS["row_end"]:
            self.parts.append(" ")
            end_line(cursor)
        else:
            cursor.skip(DROPPED.get(name, ""))
            self.parts.append(SYMBOLS.get(name, ""))

    def take(self) -> str:
        """Return the text so far, and start again."""
        text, self.parts = "".join(self.parts), []
        # A footnote's number must not become a digit of the score before it.
        text = re.sub(f"(?<=\\d){_SCRIPT}(?=\\d)", "^", text).replace(_SCRIPT, "")
        text = text.replace("---", "—").replace("--", "–").replace("``", '"').replace("''", '"')
        return unicodedata.normalize("NFC", clean(text))


def body_of(environment: Group) -> Cursor:
    """Return a cursor that stands after an environment's arguments."""
    cursor = Cursor(environment.nodes)
    if environment.name in ("tabu", "longtabu"):  # `to \linewidth` may come before the columns
        next((node for node in cursor if isinstance(node, Group)), None)
    cursor.skip(ENVIRONMENTS.get(environment.name) or ENVIRONMENTS.get(environment.name.rstrip("*"), ""))
    return cursor


def end_line(cursor: Cursor) -> None:
    """Pass over the star and the length that may follow a line break."""
    cursor.drop(_STAR)
    cursor.optional(like=_SPACING)


def text_of(nodes: list[Node]) -> str:
    collector = TextCollector()
    collector.write(nodes)
    return collector.take()
