"""Links a statement to a table: greedily, the longest quotations first, and then the words that only hint."""

from collections.abc import Iterator
from itertools import groupby, product

from kgaug import words
from kgaug.statements.linked import SIGNS, SUPERLATIVES, CellMatch, ColumnMention, Cue, Fit, LinkedStatement, Slot
from kgaug.statements.numerals import FOREVER, DaySpan, NumberSpan, numerals
from kgaug.statements.quoting import Aliases, Quoted, Span, in_plain_words, quotes, respelled
from kgaug.statements.tokens import keys, lexicon, lexicon_of, listed, phrases, tagged, word_at
from kgaug.statements.typed_columns import TypedColumn
from kgaug.statements.typed_tables import TypedTable, row_set, rows_saying
from kgaug.values import simplified
from kgaug.words import is_unspaced

_MOST_SLOTS = 8  # the search grows with their subsets
_LONGEST_STEM = 4  # letters of a name before its ending
_ZERO_REACH = 3  # tokens from `no` to the column that has none


def link(text: str, table: TypedTable, aliases: Aliases | None = None) -> LinkedStatement:
    return _Linker(in_plain_words(text, table) if is_unspaced(text) else text, table, aliases).linked()


def _best_supported(mentions: list[ColumnMention]) -> list[ColumnMention]:
    """Of the columns that some words loosely name, keep those that other words name too, if there are any."""
    places: dict[TypedColumn, set[int]] = {}
    for mention in mentions:
        places.setdefault(mention.column, set()).add(mention.start)
    settled = {start for starts in places.values() if len(starts) > 1 for start in starts}
    return [
        mention
        for mention in mentions
        if mention.fit == "full"
        or mention.column.topic
        or len(places[mention.column]) > 1
        or mention.start not in settled
    ]


class _Linker:
    def __init__(self, text: str, table: TypedTable, aliases: Aliases | None) -> None:
        self.text, self.table = text, table
        self.written = tagged(text)
        self.tokens = [respelled(token, table) for token in self.written]
        self.quotes = quotes(text, self.tokens, table, aliases)
        self.numerals = {(numeral.start, numeral.end): numeral for numeral in numerals(text, self.written)}
        self.units = {n for (_, end), numeral in self.numerals.items() for n in range(end, end + numeral.tail)}
        self.columns = [column for column in table.columns if not column.source]
        self.slots: list[Slot] = []
        self.mentions: list[ColumnMention] = []
        self.cues: list[Cue] = []
        self.filler = {n for n, token in enumerate(self.tokens) if token.tag == "function"}
        self.filler.update(end for _, end in self.numerals if self._key(end) in listed("measures"))
        self.quoted: set[int] = set()  # the tokens that the table holds
        self.names: set[int] = set()  # those that cue and hint nothing, such as the words of a long name

    def linked(self) -> LinkedStatement:
        self.names.update(self._redundant())
        self.filler.update(self.names, self._own_words(barred=set()))
        for start, end in sorted(self._longest()):
            self._add_quote(start, end)
        self.filler.update(self._own_words(barred=self.quoted))
        self.cues += self._cues()
        in_trends = {n for cue in self.cues if cue.kind == "trend" for n in range(cue.start, cue.end)}
        self.slots = [slot for slot in self.slots if not (slot.number and slot.start in in_trends)]  # 一年比一年
        self.mentions += self._hints()
        self.filler.update(self._abbreviations())
        self.slots += list(self._of_a_sort())
        self._add_endings()
        self.mentions += list(self._alike_words())
        self.mentions = _best_supported(self.mentions)
        self.slots += list(self._implied())
        self.slots += list(self._some())
        self.slots += list(self._unseen())
        kept = sorted(self.slots, key=lambda slot: -slot.weight)[:_MOST_SLOTS]
        unlinked = self._unlinked() + [slot.start for slot in self.slots if slot not in kept and slot.firm]
        kept.sort(key=lambda slot: slot.start)
        return LinkedStatement(
            self.text, self.table, self.tokens, kept, self.mentions, self.cues, self.filler, unlinked
        )

    def _longest(self) -> Iterator[Span]:
        """Choose spans that do not overlap: the longest first, and of those, one that is a whole cell or header."""

        def rank(span: Span) -> tuple[int, bool, bool, int]:
            is_whole = any(fit == "full" and text.column for text, fit in self.quotes.get(span, ()))
            return span[0] - span[1], not is_whole, span not in self.numerals, span[0]

        taken = set(self.names)
        dates = [span for span, numeral in self.numerals.items() if numeral.form == "date"]
        for start, end in sorted({*self.quotes, *self.numerals}, key=rank):
            splits_a_date = any(first < start < last or first < end < last for first, last in dates)
            if taken.isdisjoint(range(start, end)) and not splits_a_date:
                taken.update(range(start, end))
                yield start, end

    def _redundant(self) -> Iterator[int]:
        """Yield the tokens that add nothing: the `one` of `one of`, 增加到, and `did not win` beside `nominated`."""
        known = list(phrases(self.written, lexicon("grammar")))
        yield from (phrase.start for phrase in known if phrase.meaning == "some")
        for start, end, meaning in known:
            if meaning == "reaching":
                yield from range(start, end)
        nominations = [match.start() for match in words.pattern("nomination").finditer(simplified(self.text))]
        if not nominations:
            return
        denials = [phrase for phrase in phrases(self.written, lexicon("cues")) if phrase.meaning == "not"]
        for denial, win in product(denials, [phrase for phrase in known if phrase.meaning == "winning"]):
            is_of_the_nomination = any(token.start in nominations for token in self.tokens[win.end : win.end + 2])
            if 0 <= win.start - denial.end <= 1 and not is_of_the_nomination:
                yield from range(denial.start, win.end)

    def _add_quote(self, start: int, end: int) -> None:
        quoted, span = self.quotes.get((start, end), []), range(start, end)
        named = [ColumnMention(text.column, fit, start, end) for text, fit in quoted if text.column and not text.rows]
        in_caption = any(not text.column for text, _ in quoted)
        # To name a column of ticks is to claim its tick.
        ticks = [CellMatch(flag, fit, rows_saying("tick", [flag])) for flag, fit, *_ in named if flag.kind == "flag"]
        matches = self._matches(quoted, span) or tuple(ticks)
        if matches or (start, end) in self.numerals:
            also = "caption" if in_caption else ""
            self.slots.append(self._slot(span, matches, "header" if named and not ticks else also))
        self.mentions += named
        self.quoted.update(span)
        if in_caption:
            self.filler.update(span)
        is_long = len(span) > (2 if is_unspaced(self.tokens[start].key) else 1)
        if is_long or (not named and any(self.tokens[n].tag == "name" for n in span)):
            self.names.update(span)

    def _slot(self, span: range, matches: tuple[CellMatch, ...], also: str) -> Slot:
        start, end = span.start, span.stop
        inside = [numeral for (first, last), numeral in self.numerals.items() if start <= first and last <= end]
        numeral = inside[0] if len(inside) == 1 else None
        text = self._words(start, end)
        is_word = sum(not self.tokens[n].inner for n in span) == 1 and self.tokens[start].tag != "name"
        form = "word" if is_word else "name"
        if numeral and len(span) <= numeral.end - numeral.start + numeral.tail:
            form = numeral.form
        if numeral and form == "number":
            text = ("-" if numeral.amount < 0 else "") + self._words(numeral.start, numeral.end + numeral.tail)
            if words.pattern("article").fullmatch(text):
                also = "article"
        guessed = tuple(self.tokens[start:end]) != self.written[start:end]
        return Slot(start, end, text, form, matches, numeral, also, guessed)

    def _matches(self, quoted: Quoted, span: range) -> tuple[CellMatch, ...]:
        """Gather the rows of each column. In English, a word that is some cell's whole text may be meant loosely."""
        unspaced, subject = is_unspaced(self.tokens[span[0]].key), keys(self.table.subject)
        spelled = tuple(self.tokens[n].key for n in span)
        is_of_its_name = len(span) > 1 and f" {' '.join(spelled)} " in f" {' '.join(subject)} "
        is_subject = spelled == subject or (self.table.is_one_thing and is_of_its_name)
        if self.table.is_one_thing:  # the field that names a box's subject says nothing
            quoted = [(text, fit) for text, fit in quoted if text.keys != subject and not is_subject]
        # These may stand inside many cells without picking them out.
        is_idle = is_subject or self.units.issuperset(span) or (unspaced and self.filler.issuperset(span))
        by_column: dict[TypedColumn, dict[Fit, list[int]]] = {}
        for text, fit in quoted:
            if text.column and text.rows and (fit == "full" or not is_idle):
                by_column.setdefault(text.column, {}).setdefault(fit, []).extend(text.rows)
        matches = []
        for column, by_fit in by_column.items():
            rows = 0
            for fit in sorted(by_fit):
                if not (unspaced and rows and fit == "part"):
                    rows |= row_set(by_fit[fit])
                    matches.append(CellMatch(column, fit, rows))
        return tuple(matches)

    def _own_words(self, barred: set[int]) -> Iterator[int]:
        """Yield the tokens that are the table's own words, or that follow a word such as 这款."""
        for phrase in phrases(self.written, self.table.own_words, barred):
            yield from range(phrase.start, phrase.end)
        plain, titled = simplified(self.text), []
        if self.table.pattern and self.table.meaning.pattern not in words.groups("verbs"):  # it is the user's
            titled = [match.span() for match in self.table.pattern.title_words.finditer(plain)]
        referred = False
        for n, token in enumerate(self.tokens):
            if not token.inner:
                referred = token.tag == "word" and words.has("reference", plain[: token.start][-3:])
            if referred or any(start < token.end and token.start < end for start, end in titled):
                yield n

    def _cues(self) -> Iterator[Cue]:
        excesses = set()  # the 多 of 600多
        for numeral in self.numerals.values():
            for n in range(numeral.end, numeral.end + numeral.tail + 2):
                is_beside = n <= numeral.end + numeral.tail or self._key(n - 1) in listed("multiple")
                is_alone = n in self.units or self._key(n) + self._key(n + 1) not in listed("no_excess")
                if numeral.form == "number" and self._key(n) in listed("excess") and is_beside and is_alone:
                    excesses.add(n)
        yield from (Cue("excess", n, n + 1) for n in sorted(excesses))
        known = list(phrases(self.written, lexicon("cues"), self.names | excesses))
        compares = any(phrase.meaning in ("than", "not", "then", "trend") for phrase in known)
        for start, end, kind in known:
            is_bare = "".join(token.key for token in self.written[start:end]) in listed("bare")
            is_placed = start > 0 and self.tokens[start - 1].tag == "ordinal"  # 第二高
            is_number = end == start + 1 and self.tokens[start].tag == "number"  # `1` has the key of `first`
            if not is_number and (not is_bare or compares or is_placed):
                yield Cue(kind, start, end, self.quoted.issuperset(range(start, end)), is_bare)

    def _hints(self) -> list[ColumnMention]:
        """Return the columns that a related word points to, as `crowd` does to attendance, or a number's unit."""
        exact = {n for _, fit, start, end in self.mentions if fit == "full" for n in range(start, end)}
        known = lexicon_of(frozenset(topic for column in self.columns for topic in column.topics), "topics", "hints")
        hints = []
        for start, end, topic in phrases(self.written, known, self.names | exact):
            hints += [ColumnMention(column, "hint", start, end) for column in self.columns if topic in column.topics]
        lengths = [hint.column for hint in hints if hint.column.kind == "length"]
        for length, mention in product(lengths[:1], self.mentions):
            if mention.column.kind == "term":  # 任期最长 is about the length alone
                hints.append(mention._replace(column=length))
        for numeral, column in product(self.numerals.values(), self.columns):
            if numeral.unit in column.units or (self._key(numeral.end) in column.suffixes and numeral.form != "year"):
                hints.append(ColumnMention(column, "hint", numeral.end, numeral.end + max(numeral.tail, 1)))
        return hints

    def _abbreviations(self) -> Iterator[int]:
        """Yield the unspaced words whose letters the subject's name has in the same order."""
        for word in self._unlinked_words():
            rest_of_name = iter(keys(self.table.subject))
            if all(self.tokens[n].key in rest_of_name for n in word):
                yield from word

    def _of_a_sort(self) -> Iterator[Slot]:
        """Yield the unlinked names that are of a sort that a column holds, such as another country."""
        unlinked = set(self._unlinked())
        for start, end, sort in phrases(self.tokens, lexicon("sorts", "outcomes")):
            holders = [column for column in self.table.columns if sort in column.sorts]
            if holders and start in unlinked:
                self.mentions += [ColumnMention(column.source or column, "hint", start, end) for column in holders]
                unlinked.remove(start)
                yield Slot(start, end, self._words(start, end), "unseen")

    def _add_endings(self) -> None:
        """Add the names that no cell has but that end as a column's do, such as another 科 or 色."""
        for last, token in enumerate(self.tokens):
            holders = [column for column in self.columns if token.key in column.sorts]
            quote = next((slot for slot in self.slots if slot.start <= last < slot.end), None)
            if not holders or (quote and (quote.fit != "part" or quote.end > last + 1)):
                continue
            first = start = quote.start if quote else last
            while start > max(first - _LONGEST_STEM, 0) and self._may_lengthen(start):
                start -= 1
            is_unlinked = not set(self._unlinked()).isdisjoint(range(start, first))
            if is_unlinked or (start < first and self.table.is_one_thing and not quote):
                self.mentions += [ColumnMention(column, "hint", start, last + 1) for column in holders]
                self.slots = [slot for slot in self.slots if slot is not quote]
                self.slots.append(Slot(start, last + 1, self._words(start, last + 1), "unseen"))
                self.quoted.update(range(start, last + 1))

    def _may_lengthen(self, start: int) -> bool:
        """Tell whether the token before a name may be part of it."""
        return not self.tokens[start].gap and start - 1 not in self.quoted and self.tokens[start - 1].tag != "function"

    def _alike_words(self) -> Iterator[ColumnMention]:
        """Yield the columns whose name has a letter of an unspaced verb, or the last of a noun."""
        for word in self._unlinked_words():
            spelled, tag = tuple(self.tokens[n].key for n in word), self.tokens[word[0]].tag
            telling = set(spelled if tag == "verb" else spelled[-1:]) - listed("generic") - listed("sort_endings")
            if len(word) <= 2 and tag != "name" and (len(word) == 1 or spelled not in lexicon("topics")):
                for column in self.columns:
                    if not telling.isdisjoint(column.keys):
                        yield ColumnMention(column, "hint", word.start, word.stop)

    def _implied(self) -> Iterator[Slot]:
        """Yield the 0 of `no goals`, and the time of 现任."""
        tallies = [mention.start for mention in self.mentions if mention.column.kind == "number"]
        taken = {n for slot in self.slots for n in range(slot.start, slot.end)}
        has_terms = any(column.kind == "term" for column in self.columns)
        for start, end, meaning in phrases(self.written, lexicon("grammar"), self.names | taken):
            if meaning == "zero" and any(0 <= tally - end < _ZERO_REACH for tally in tallies):
                if not any(0 <= first - end < _ZERO_REACH for first, _ in self.numerals):
                    yield Slot(start, end, "0", "zero", numeral=NumberSpan(start, end, "number"))
            elif meaning == "now" and has_terms:
                self.filler.difference_update(range(start, end))
                numeral = NumberSpan(start, end, "date", time=DaySpan(FOREVER, FOREVER))
                yield Slot(start, end, self._words(start, end), "date", numeral=numeral)
            elif meaning == "now" and (self.table.is_one_thing or not self.table.timeline.timely):
                self.filler.update(range(start, end))

    def _some(self) -> Iterator[Slot]:
        """Yield the 进 of 进过球, which claims more than none where no number is given."""
        if not is_unspaced(self.text) or any(slot.form == "number" for slot in self.slots):
            return
        if any(cue.kind in (*SIGNS, *SUPERLATIVES) for cue in self.cues):
            return
        for column, _, start, end in sorted(self.mentions, key=lambda mention: mention.start):
            if column.kind == "number" and not all(column.numbers):
                yield Slot(start, end, "0", "some", numeral=NumberSpan(start, end, "number"))
                return

    def _unseen(self) -> Iterator[Slot]:
        """Yield the runs of unlinked words that may be a value: a name, or what a column is said to be."""
        for start, end in self._unlinked_runs():
            run, text = self.tokens[start:end], self._words(start, end)
            is_name = all(token.tag == "name" for token in run) or run[0].gap.endswith(("《", "“"))
            follows = any(mention.end == start - 1 and mention.fit != "hint" for mention in self.mentions)
            is_predicate = follows and self.tokens[start - 1].key in listed("copula") and len(run) > 1
            if (is_name and len(text) > 1) or is_predicate:
                yield Slot(start, end, text, "unseen")
                continue
            for tag, places in groupby(range(start, end), lambda place: self.tokens[place].tag):
                first, *rest = places
                if tag == "name" and rest and is_unspaced(self.text):
                    yield Slot(first, rest[-1] + 1, self._words(first, rest[-1] + 1), "unseen")

    def _unlinked(self) -> list[int]:
        linked: list[Cue | ColumnMention | Slot] = [*self.cues, *self.mentions, *self.slots]
        explained = self.filler.union(self.quoted, self.units, *(range(part.start, part.end) for part in linked))
        return [n for n in range(len(self.tokens)) if n not in explained]

    def _unlinked_runs(self) -> Iterator[Span]:
        for _, run in groupby(enumerate(self._unlinked()), lambda pair: pair[1] - pair[0]):
            places = [place for _, place in run]
            yield places[0], places[-1] + 1

    def _unlinked_words(self) -> list[range]:
        """Return those of a script without spaces."""
        starts = [n for n in self._unlinked() if is_unspaced(self.tokens[n].key) and not self.tokens[n].inner]
        return [word_at(self.tokens, start) for start in starts]

    def _key(self, place: int) -> str:
        return self.tokens[place].key if place < len(self.tokens) else ""

    def _words(self, start: int, end: int) -> str:
        text = self.text[self.tokens[start].start : self.tokens[end - 1].end]
        closer = self.text[self.tokens[end - 1].end :][:1]
        return text + closer if closer in ")）" and any(opener in text for opener in "(（") else text
