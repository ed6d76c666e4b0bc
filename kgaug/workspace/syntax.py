"""Why a query cannot be read, in words.

Oxigraph says how far its parser came and lists the rules that it tried there, so `SELEC` gives "expected CONSTRUCT".
This looks for the usual slips instead. It only explains: whether a query is valid is for Oxigraph to say.
"""

import difflib
import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from kgaug.messages import Message, message
from kgaug.workspace.rdf import PREFIXES

_TOKEN = re.compile(
    r"""(?P<comment>\#[^\n]*)
    | (?P<string>"{3}(?:[^\\]|\\.)*?"{3} | '{3}(?:[^\\]|\\.)*?'{3} | "(?:[^"\\\n]|\\.)*" | '(?:[^'\\\n]|\\.)*')
    | (?P<iri><[^<>"{}|^`\s]*>)
    | (?P<value>[?$@][\w-]+ | \d[\w.]*)
    | (?P<prefixed>(?:\w[\w-]*)?:(?:[\w.%:\-\u00b7\uff08\uff09]|\\.)*)
    | (?P<word>\w[\w-]*)
    | (?P<mark>\S)""",
    re.VERBOSE | re.DOTALL,
)
_UPDATES = "INSERT DELETE LOAD CLEAR DROP CREATE ADD MOVE COPY WITH"
_AGGREGATES = "COUNT SUM MIN MAX AVG SAMPLE GROUP_CONCAT"
_KEYWORDS = f"""A ABS ADJUST AS ASC ASK BASE BIND BNODE BOUND BY CEIL COALESCE CONCAT CONSTRUCT CONTAINS DATATYPE DAY
    DESC DESCRIBE DISTINCT ENCODE_FOR_URI EXISTS FALSE FILTER FLOOR FROM GRAPH GROUP HASLANG HASLANGDIR HAVING HOURS IF
    IN IRI ISBLANK ISIRI ISLITERAL ISNUMERIC ISTRIPLE ISURI LANG LANGDIR LANGMATCHES LATERAL LCASE LIMIT MD5 MINUS
    MINUTES MONTH NAMED NOT NOW OBJECT OFFSET OPTIONAL ORDER PREDICATE PREFIX RAND REDUCED REGEX REPLACE ROUND SAMETERM
    SECONDS SELECT SEPARATOR SERVICE SHA1 SHA256 SHA384 SHA512 SILENT STR STRAFTER STRBEFORE STRDT STRENDS STRLANG
    STRLANGDIR STRLEN STRSTARTS STRUUID SUBJECT SUBSTR TIMEZONE TRIPLE TRUE TZ UCASE UNDEF UNION URI UUID VALUES VERSION
    WHERE YEAR {_AGGREGATES}"""
_OPENING = {")": "(", "}": "{", "]": "["}
_WIDE_MARKS = str.maketrans("“”‘’。、【】《》", "\"\"''.,[]<>")  # those that NFKC leaves alone
_LEAST_LIKENESS = 0.75  # of a misspelt keyword: one letter in four
_LONGEST_QUOTE = 40


class _Token(NamedTuple):
    kind: str
    text: str
    start: int


_Slip = tuple[int, Message]  # where it is in the query, and what it is


def explain_syntax(sparql: str, error: SyntaxError) -> Message:
    """Return the message for a query that Oxigraph has refused. Its values include `line` and `column`."""
    tokens = [_Token(str(match.lastgroup), match[0], match.start()) for match in _TOKEN.finditer(sparql)]
    tokens = [token for token in tokens if token.kind != "comment"]
    start, cause = next(_slips(tokens), None) or _where_the_parser_stopped(sparql, tokens, error.msg)
    line, column = sparql.count("\n", 0, start) + 1, start - sparql.rfind("\n", 0, start)
    return message(
        "the query cannot be read: line {line}, column {column}: {cause}", line=line, column=column, cause=cause
    )


def has_word(sparql: str, word: str) -> bool:
    """Tell whether a word seems to stand outside the query's names, strings and comments."""
    words = (match["word"] or "" for match in _TOKEN.finditer(sparql))
    return any(written.upper().startswith(word) for written in words)


def _slips(tokens: list[_Token]) -> Iterator[_Slip]:
    if not tokens:
        yield 0, message("it is empty")
    prefixes = {*PREFIXES, "_"}
    previous = ""
    for token in tokens:
        prefix = token.text.partition(":")[0]
        if token.kind == "prefixed" and previous == "PREFIX":
            prefixes.add(prefix)
        elif token.kind == "prefixed" and prefix not in prefixes:
            yield token.start, message("the prefix {prefix}: is not declared", prefix=prefix[:_LONGEST_QUOTE])
        elif (token.kind == "word" and (cause := _wrong_word(token.text, previous))) or (
            token.kind == "mark" and (cause := _wrong_mark(token.text))
        ):
            yield token.start, cause
        previous = token.text.upper()
    yield from _unpaired_brackets(tokens)


def _wrong_word(word: str, previous: str) -> Message | None:
    keyword, keywords = word.upper(), _KEYWORDS.split()
    if keyword in _UPDATES.split():
        return message("{word} changes a graph, and queries only read", word=word)
    if keyword in _AGGREGATES.split() and previous == "SELECT":
        return message("give the result a name, as in ({word}(?x) AS ?n)", word=word)
    if keyword in keywords:
        return None
    word = word[:_LONGEST_QUOTE]
    if likely := difflib.get_close_matches(word.upper(), keywords, 1, _LEAST_LIKENESS):
        return message("{word} is not a keyword; did you mean {keyword}?", word=word, keyword=likely[0])
    return message("{word} is not a keyword; text needs quotes, a variable a ?, and an IRI its <>", word=word)


def _wrong_mark(mark: str) -> Message | None:
    if mark in "\"'":
        return message("this quotation mark is not closed on its line")
    plain = unicodedata.normalize("NFKC", mark).translate(_WIDE_MARKS)
    if plain != mark and plain.isascii():
        return message("{mark} is full-width; type {plain}", mark=mark, plain=plain)
    return None


def _unpaired_brackets(tokens: list[_Token]) -> Iterator[_Slip]:
    unclosed: list[_Token] = []
    for token in tokens:
        if token.text in _OPENING.values():
            unclosed.append(token)
        elif token.text in _OPENING:
            if not unclosed:
                yield token.start, message("this {bracket} closes nothing", bracket=token.text)
                return
            if unclosed[-1].text != _OPENING[token.text]:
                break
            unclosed.pop()
    if unclosed:
        yield unclosed[-1].start, message("this {bracket} is never closed", bracket=unclosed[-1].text)


def _where_the_parser_stopped(sparql: str, tokens: list[_Token], report: str) -> _Slip:
    """The parser looks a keyword ahead, so the place is at the slip or a little after it."""
    place = re.match(r"error at (\d+):(\d+)", report)
    line, column = (int(place[1]), int(place[2])) if place else (1, 1)
    stop = sum(len(text) + 1 for text in sparql.split("\n")[: line - 1]) + column - 1
    passed = [token for token in tokens if token.start < stop] or tokens[:1]
    if "IRI parsing failed" in report and passed[-1].kind == "iri":
        return passed[-1].start, message("{iri} is not a whole IRI", iri=passed[-1].text[:_LONGEST_QUOTE])
    if "variable that is unbound" in report:
        return tokens[0].start, message("each variable after SELECT must be in GROUP BY, or inside an aggregate")
    if "overrides an existing variable" in report:
        return passed[-1].start, message("AS needs a variable that is not yet in use")
    return passed[-1].start, message("something is missing or out of place here or just before, such as a . or a ;")
