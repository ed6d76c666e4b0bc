"""Source text to tokens: commands, special characters, and runs of plain text."""

import re

PARAGRAPH = "\\par"
_VERBATIM = ("verbatim", "lstlisting", "minted", "comment", "filecontents")
_UNREAD = re.compile(
    rf"\\begin\{{({'|'.join(_VERBATIM)})\*?\}}.*?(?:\\end\{{\1\*?\}}|\Z)"
    r"|\\verb\*?([^a-zA-Z\s*])[^\n]{0,200}?\2"
    r"|(\\url\{[^{}\n]{0,500}\}|\\[\\%])"
    r"|%[^\n]*(?:\n[ \t]*(?![ \t]*\n))?",
    re.DOTALL,
)
_TOKEN = re.compile(
    r"(\\[a-zA-Z@]+)\*?[ \t]*|(\n[ \t]*\n\s*)|(\\.|#{1,16}\d|[{}\[\]&$^_~#]|[^\\{}\[\]&$^_~#\n]+|\n)", re.DOTALL
)


def without_comments(latex: str) -> str:
    """Remove comments and verbatim text, where commands mean nothing."""
    return _UNREAD.sub(lambda match: match[3] or "", latex.replace("\r\n", "\n").replace("\r", "\n"))


def tokenize(latex: str) -> list[str]:
    """Split source text. A command loses its star and the spaces after it, and an empty line becomes `\\par`."""
    return [command or other or PARAGRAPH for command, _, other in _TOKEN.findall(without_comments(latex))]
