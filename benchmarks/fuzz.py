"""Fuzz kgaug's own parsers (values, lists, wikitext, LaTeX) under limits of time and memory.

Inputs are strung from the fragments that mean something to each parser. One in twenty is pumped: a part of it is
repeated, to find time that grows faster than the input. A parser may refuse an input with one of kgaug's own errors.
Anything else is a finding, and is printed once for each place where it arises. The exit status is 1 if there are any.
"""

import argparse
import random
import re
import resource
import signal
import sys
import time
import traceback
from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

from kgaug.errors import KgaugError
from kgaug.extract.literals import datum
from kgaug.papers.latex.document import parse_paper
from kgaug.sources import Target
from kgaug.tables.cells import UNKNOWN
from kgaug.tables.html import parse_html
from kgaug.tables.items import items
from kgaug.tables.model import Anchor, Cell
from kgaug.tables.shapes import shape
from kgaug.tables.wikitext import to_html
from kgaug.values import Number, fold, parse, period_of, read_header, same, similarity

MEMORY = 2 * 2**30
SECONDS = 20  # of CPU, for one input
PUMPED_SHARE = 0.05
PUMPED_LENGTH = 20_000
GROWTH = 4  # the longer input is this many times the shorter
TOLERATED = 2.25 * GROWTH  # times as slow; the square would be 16
NOTICEABLE = 0.15  # seconds

VALUES = """0 1 2 9 12 31 00 000 1999 2013 14 , . - – — ~ / : + ± × ^ ² ³ ⁻ ① ٣ ％ ０ e E 10 % $ US$ ¥ £ ' " ( ) （ ）
    年 月 日 号 时 分 万 亿 千 百 十 兆 萬 零 〇 一 二 元 廿 前 公元 公元前 民国 民國前 昭和 农历 世纪 年代 赛季
    季度 至 至今 约 余 以上 负 下降 米 千米 平方 克 每 人 美元 英尺 英寸 小时 ▲ ▼ ↓ m k bn million km ft in kg per sq
    BC AD March May Q1 s th century present since to c. ? _ _"""
LISTS = """、 ， , ; ； | · • 。 . ： 《 》 “ ” 【 】 [ ] ( ) （ ） / - – 等 … * 和 and & Jr. Inc.
    青石 林一舟 Elm 同上 1 2013 年 ① ▼ 不详 注 1. (1) ▪ < > = _ _ _ ¶ ¶"""
HEADERS = [
    "",
    "出生日期",
    "人口（万人）",
    "增长率",
    "年份（公元前）",
    "日期（民国）",
    "Budget ($m)",
    "Born (O.S.)",
    "名称",
]
WIKITEXT = """{{ }} {{{ }}} { } [[ ]] [ ] | || = -{ }- ¶{| ¶|} ¶|- ¶| ¶| ¶! !! ¶|+ ¶== ==¶ ¶* ¶: ¶ _ ''' '' < >
    <!-- --> <ref> </ref> <ref/> <nowiki> </nowiki> <math> <br> <b> </b> <s> <sup> </sup> <span> <div> <font>
    <small> <table> <td> <li> <p> </x> rowspan= colspan= " 0 2 99 1921 -5 x 青石 File: Category:
    en: http://a.example zh-cn: zh-tw: ; => H {{yes}} {{!}} {{USA}}
    {{convert| {{change| {{coord| {{dts| {{ubl| {{sortname| {{val| {{marriage| {{flag| {{plainlist|
    {{x}} {{Infobox_x| embed=yes label1= data1= area_km2= {{#if: {{#switch: {{formatnum: ft to N E invert=on"""
LATEX = r"""{ } { } [ ] $ & & \\ \\ % # #1 ^ _ ~ ¶ ¶¶ ( ) * = x 1 2 99 0.5 l c | p{1cm} \begin \end \begin{tabular}{ll}
    \end{tabular} \begin{table} \end{table} \begin{longtable}{l} \end{longtable} \begin{verbatim} \begin{abstract}
    \end{abstract} \multicolumn \multirow \multicolumn{2}{c} \multirow{2}{*} \multirow{-2}{*} \hline \cline{1-2}
    \cmidrule \toprule \caption \label \ref \cite \section \title \textbf \bf \frac \pm \' \verb \url \makecell
    \subfloat \footnote \newcommand \def \edef \let \newenvironment \iffalse \else \fi \a \b \newcommand{\a}
    \def\b#1 \rowcolor \resizebox \hspace \char"""


class Parser(NamedTuple):
    fragments: Sequence[str]  # `_` stands for a space, and `¶` for a line break
    most: int  # fragments in an input
    check: Callable[[str], None]


class TooSlowError(Exception):
    pass


def check_value(text: str) -> None:
    for expect, unit in (("any", ""), ("date", ""), ("any", "万元")):
        value = parse(text, expect, unit)
        assert same(value, value) and 0 <= similarity(value, parse("12")) <= 1
        assert not isinstance(value, Number) or value.amount.is_finite()
    if (period := period_of(text)) and period.start and period.end:
        assert period.start.parts <= period.end.parts
    read_header(f"人口（{text}）")
    check_list(text)


def check_list(text: str) -> None:
    header = read_header(HEADERS[len(text) % len(HEADERS)])
    linked = re.findall("青石.{0,3}|Elm.{0,5}", text)
    cell = Cell(0, 0, text.strip(), anchors=tuple(Anchor(name, Target("site", name)) for name in linked))
    for item in items(cell, header):
        assert datum(item, header).lexical
    shape(text)
    fold(text)
    read_header(text)


def check_wikitext(text: str) -> None:
    has_tags = "<" in text or "''" in text  # braces that they keep apart are text to the wiki too
    for page in (text, f"{{|\n! a !! b\n|-\n| {text}\n|}}", f"{{{{Infobox x\n| a = {text}\n}}}}"):
        for table in parse_html(to_html(page, "Title")).tables:
            for row in table.grid:
                for cell in row:
                    assert UNKNOWN not in cell.text and "data-" not in cell.text
                    assert has_tags or not re.search(r"\{\{|\[\[", cell.text)


def check_latex(text: str) -> None:
    for body in (text, rf"\begin{{table}}\begin{{tabular}}{{ll}}{text}\end{{tabular}}\end{{table}}"):
        for table in parse_paper(rf"\documentclass{{article}}\begin{{document}}{body}\end{{document}}").tables:
            assert len({len(row) for row in table.grid}) <= 1


PARSERS = {
    "values": Parser(VALUES.split(), 8, check_value),
    "lists": Parser(LISTS.split(), 30, check_list),
    "wikitext": Parser(WIKITEXT.split(), 30, check_wikitext),
    "latex": Parser(LATEX.split(), 30, check_latex),
}


def draw(name: str, rng: random.Random, most: int) -> str:
    text = "".join(rng.choices(PARSERS[name].fragments, k=rng.randint(1, most))).replace("¶", "\n")
    return text if name == "latex" else re.sub(r"(?<![a-z])_|_(?![a-z])", " ", text)


def seconds_for(name: str, text: str) -> float:
    start = time.process_time()
    signal.setitimer(signal.ITIMER_VIRTUAL, SECONDS)
    try:
        PARSERS[name].check(text)
    except KgaugError:
        pass
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    return time.process_time() - start


def pump(name: str, before: str, part: str, closing: str, after: str) -> None:
    def seconds_at(length: int) -> float:
        times = length // len(part + closing)
        return seconds_for(name, before + part * times + after + closing * times)

    # Further tries, at lengths that no cache has seen, rule out a pause of the machine.
    for length in (PUMPED_LENGTH, 3 * PUMPED_LENGTH, 6 * PUMPED_LENGTH):
        slow = seconds_at(length)
        if slow < NOTICEABLE or slow < TOLERATED * seconds_at(length // GROWTH):
            return
    raise TooSlowError


def run_one(name: str, rng: random.Random) -> tuple[str, str] | None:
    """Try one input. Return where it failed and what it was, if it did."""
    given: object = None
    try:
        if rng.random() < PUMPED_SHARE:
            closing = draw(name, rng, 2) if rng.random() < 0.3 else ""
            given = parts = (draw(name, rng, 3), draw(name, rng, 3), closing, draw(name, rng, 3))
            pump(name, *parts)
        else:
            given = text = draw(name, rng, PARSERS[name].most)
            seconds_for(name, text)
    except TooSlowError:
        return f"{name}: slow on {given!r}", "before, repeated, repeated at the end, after"
    except Exception as error:
        frame = traceback.extract_tb(error.__traceback__)[-1]
        return f"{name}: {type(error).__name__} in {frame.name}, line {frame.lineno}", repr(given)
    return None


def on_timer(*_: object) -> None:
    raise TooSlowError


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--minutes", type=float, default=60)
    options.add_argument("--seed", type=int, default=0)
    options.add_argument("--only", choices=list(PARSERS), action="append")
    arguments = options.parse_args()
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
    signal.signal(signal.SIGVTALRM, on_timer)
    rng, end = random.Random(arguments.seed), time.monotonic() + 60 * arguments.minutes
    spent = dict.fromkeys(arguments.only or PARSERS, 0.0)
    tried: Counter[str] = Counter()
    places = set()
    while time.monotonic() < end:
        name = min(spent, key=lambda parser: spent[parser])
        start = time.process_time()
        finding = run_one(name, rng)
        spent[name] += time.process_time() - start
        tried[name] += 1
        if finding and finding[0] not in places:
            places.add(finding[0])
            print(*finding, sep="\t", flush=True)
    for name, seconds in spent.items():
        print(f"{name}: {tried[name]:,} inputs in {seconds:.0f} CPU seconds")
    sys.exit(bool(places))


if __name__ == "__main__":
    main()
