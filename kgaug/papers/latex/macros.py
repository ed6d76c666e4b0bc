"""Expands the macros that a paper defines, within a bound."""

from msgspec import Struct

from kgaug import limits
from kgaug.errors import InputError, LimitError
from kgaug.papers.latex.commands import KINDS

EXPANDED_TOKENS = 500_000
EXPANDED_CHARACTERS = 16 * 2**20

_NEW = {"\\newcommand", "\\renewcommand", "\\providecommand", "\\DeclareRobustCommand", "\\newrobustcmd"}
_DEF = {"\\def", "\\gdef", "\\edef", "\\xdef"}
_DEPTHS = {"{": 1, "}": -1}
_MOST_ARGUMENTS = 9  # as in TeX
# Papers redefine these for their looks. Their meaning stays.
_FIXED = {f"\\{name}" for kind in KINDS.keys() - {"tabular", "float", "unread"} for name in KINDS[kind]}


class _Macro(Struct, frozen=True):
    body: list[str]
    arguments: int = 0
    default: list[str] | None = None  # of a first argument that is optional
    final: bool = False  # an alias of a built-in command, which a later definition does not change


def expand(tokens: list[str]) -> list[str]:
    """Return the tokens with definitions removed and their uses replaced."""
    return _Expander(tokens).run()


class _Expander:
    def __init__(self, tokens: list[str]) -> None:
        self._ahead = tokens[::-1]
        self._macros: dict[str, _Macro] = {}
        self._tokens = self._characters = 0

    def run(self) -> list[str]:
        done: list[str] = []
        while self._ahead:
            token = self._ahead.pop()
            if token[0] != "\\":
                done.append(token)
            elif (name := self._environment(token) or token) in self._macros:
                if self._macros[name].final:
                    done += self._macros[name].body
                else:
                    self._use(name)
            elif not self._definition(token):
                done.append(token)
        return done

    def _environment(self, token: str) -> str:
        """Take the name after `\\begin` or `\\end`, if the paper defined that environment."""
        if token in ("\\begin", "\\end") and (name := token + "".join(reversed(self._ahead[-3:]))) in self._macros:
            del self._ahead[-3:]
            return name
        return ""

    def _use(self, name: str) -> None:
        macro = self._macros[name]
        given = [] if macro.default is None else [self._optional() or macro.default]
        given += [self._required() for _ in range(macro.arguments - len(given))]
        values = {f"#{number}": value for number, value in enumerate(given, 1)}
        for token in reversed(macro.body):
            tokens = values.get(token, (token[1:] if token.startswith("##") else token,))
            self._spend(name, len(tokens), sum(map(len, tokens)))
            self._ahead += reversed(tokens)

    def _spend(self, name: str, tokens: int, characters: int) -> None:
        self._tokens += tokens + 1
        self._characters += characters
        try:
            limits.require(self._tokens, EXPANDED_TOKENS, "tokens from macros")
            limits.require(self._characters, EXPANDED_CHARACTERS, "characters from macros")
        except LimitError as error:
            raise LimitError(f"the macro {name} does not stop expanding: {error}") from None

    def _definition(self, token: str) -> bool:
        """Read the definition that a token starts, if it starts one."""
        if token in _NEW:
            name = "".join(self._required()).strip()
            macro = self._signed_body()
            if token != "\\providecommand" or name not in self._macros:
                self._define(name, macro)
        elif token in _DEF:
            self._def(frozen=token in ("\\edef", "\\xdef"))
        elif token == "\\let":
            name, meaning = "".join(self._required()), self._required()
            meaning = self._required() if meaning == ["="] else meaning
            self._define(name, self._macros.get("".join(meaning)) or _Macro(meaning, final=True))
        elif token in ("\\newenvironment", "\\renewenvironment"):
            name, opening, closing = "".join(self._required()), self._signed_body(), _Macro(self._required())
            if token == "\\newenvironment" and name != "abstract":
                self._define(f"\\begin{{{name}}}", opening)
                self._define(f"\\end{{{name}}}", closing)
        elif token == "\\newcolumntype":
            self._required()
            self._signed_body()
        elif token == "\\iffalse":
            self._skip_false_branch()
        else:
            return False
        return True

    def _signed_body(self) -> _Macro:
        count = "".join(self._optional() or ()).strip()
        default = self._optional()
        return _Macro(self._required(), int(count) if count in set("123456789") else 0, default)

    def _def(self, frozen: bool) -> None:
        name, parameters = "".join(self._required()), []
        while self._ahead and self._ahead[-1] not in ("{", "}"):
            parameters += self._ahead.pop().split()
        body = self._required()
        if all(parameter[0] == "#" for parameter in parameters) and not (frozen and name in body):
            self._define(name, _Macro(body, min(len(parameters), _MOST_ARGUMENTS)))

    def _define(self, name: str, macro: _Macro) -> None:
        if name in _FIXED or not name.lstrip("\\")[:1].isalpha():
            return
        # Conditions are not evaluated, so a macro that ends its recursion by one would never end here.
        if any(token.startswith("\\if") or (token[0] == "\\" and "@" in token[2:]) for token in macro.body):
            self._macros.pop(name, None)
        else:
            self._macros[name] = macro

    def _skip_false_branch(self) -> None:
        depth = 1
        while self._ahead and depth:
            token = self._ahead.pop()
            if token.startswith("\\if") and token not in ("\\iff", "\\ifthenelse"):
                depth += 1
            elif token == "\\fi" or (token == "\\else" and depth == 1):
                depth -= 1

    def _next(self) -> str:
        while self._ahead and self._ahead[-1].isspace():
            self._ahead.pop()
        return self._ahead[-1] if self._ahead else ""

    def _required(self) -> list[str]:
        if self._next() in ("", "}"):
            return []
        token = self._ahead.pop()
        if token == "{":
            return self._until("}")
        if token[0] in "\\#":
            return [token]
        token = token.lstrip()
        self._ahead += filter(None, [token[1:]])
        return [token[0]]

    def _optional(self) -> list[str] | None:
        if self._next() != "[":
            return None
        self._ahead.pop()
        return self._until("]")

    def _until(self, closer: str) -> list[str]:
        taken, depth = [], 0
        while self._ahead and ((token := self._ahead.pop()) != closer or depth > 0):
            depth += _DEPTHS.get(token, 0)
            taken.append(token)
            if not self._ahead:
                raise InputError(f"a macro's {closer} is missing, after `{' '.join(''.join(taken[:8]).split())[:40]}`")
        return taken
