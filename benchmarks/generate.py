"""Write a KB and a corpus of any size into the scratch folder, for `benchmarks.speed`.

The KB is the real Chinese one with generated entities added. Each page is cast in the mould of a real page of
`zh/baike-sample`: it has that page's markup, headings, headers and keys, with other names, figures and addresses.
"""

import argparse
import gzip
import lzma
import random
import re
import shutil
import zlib
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from benchmarks import generated_kb
from benchmarks.generated_kb import World, letters
from kgaug.corpus import view
from kgaug.corpus.mentions import mentions_of
from kgaug.interpret import Knowledge
from kgaug.sources import Page
from kgaug.tables import parse_page
from kgaug.tables.items import items
from kgaug.values import Header
from kgaug.workspace.folder import built_aside
from training import datasets

ENTITIES = 500_000  # of seven triples each

_PAGES_A_FOLDER = 1_000
_ENTITIES_A_CHANGE = 1_000
_SORTS = {"Person": "person", "CreativeWork": "work"}  # other names keep their last word, which says what they are
_KNOWN = 0.3  # the share of those people and works that the KB has
_COMMON = 3  # pages with a value, such as 中国, from which it is left as it is
_HAN_NAME = re.compile(r"[\u4e00-\u9fff·]{2,}")
_FIGURE = r"\b\d{5,}\b|(?<=>)\d{2,4}(?=[^<>]{0,20}<)"  # a long one, such as an id, or one that opens a short text


class Mould(NamedTuple):
    pieces: list[str]  # of a page's HTML. Every second one is a name or a figure
    classes: dict[str, str]  # of its names


class Generated:
    """A KB, its next release and pages about it. Each file is written when it is first asked for, and then kept."""

    def __init__(self, args: argparse.Namespace) -> None:
        self._args, self._world = args, World(args.entities)
        self._folder = args.scratch / f"generated-{args.entities}"
        self._folder.mkdir(parents=True, exist_ok=True)

    def kb(self) -> Path:
        path = self._folder / "kb.nt.gz"
        if not path.exists():
            real_kb = datasets.required(self._args.data / datasets.ZH_KB)
            with built_aside(path) as part, gzip.open(part, "wb", compresslevel=1) as out, lzma.open(real_kb) as real:
                shutil.copyfileobj(real, out)
                out.writelines(lines.encode() for lines in generated_kb.triples(self._world))
        return path

    def changed_kb(self) -> Path:
        path = self._folder / "changed.nt.gz"
        if not path.exists():
            with built_aside(path) as part, gzip.open(part, "wb", compresslevel=1) as out, gzip.open(self.kb()) as old:
                while lines := old.readlines(2**20):
                    out.write(b"".join(map(_changed_line, lines)))
        return path

    def page(self, number: int) -> Path:
        """Each page follows from its number alone."""
        path = self._folder / "pages" / f"{number // _PAGES_A_FOLDER:04}" / f"{number}.html"
        if not path.exists():
            mould = self._moulds[number % len(self._moulds)]
            path.parent.mkdir(parents=True, exist_ok=True)
            part = path.with_suffix(".part")
            part.write_text("".join(_cast(mould, self._world, random.Random(number))), "utf-8")
            part.rename(path)
        return path

    def link_pages(self, count: int, folder: Path) -> Path:
        """Give a folder hard links to the first pages."""
        for page in map(self.page, range(count)):
            (folder / page.parent.name).mkdir(parents=True, exist_ok=True)
            (folder / page.parent.name / page.name).hardlink_to(page)
        return folder

    @cached_property
    def _moulds(self) -> list[Mould]:
        in_order = moulds(datasets.unpacked(self._args, "zh/baike-sample"))
        return random.Random(0).sample(in_order, len(in_order))


def _changed_line(line: bytes) -> bytes:
    """Change one entity in a thousand. Half of them go, and the others get other values and other names."""
    subject = line.partition(b" ")[0]
    lot = zlib.crc32(subject) % (2 * _ENTITIES_A_CHANGE)
    if lot > 1 or b"/resource/" not in subject:
        return line
    if lot == 0:
        return b""
    return line if b"^^" in line else line.replace(b'> "', '> "新'.encode(), 1)


def moulds(folder: Path) -> list[Mould]:
    """Take the pages in a folder apart, but for the few that are not in UTF-8."""
    pages, knowledge = [], Knowledge()
    for path in sorted(folder.rglob("*.html")):
        html = path.read_bytes().decode(errors="replace")
        if html.count("\ufffd") < 10:
            pages.append((html, _names(path, knowledge)))
    counts = Counter(name for _, classes in pages for name in classes)
    return [
        _mould(html, {name: classes[name] for name in classes if counts[name] < _COMMON}) for html, classes in pages
    ]


def write_sheet(rows: int, path: Path, seed: int = 0) -> None:
    """Write a CSV file of schools, in four columns."""
    chance = random.Random(seed)
    with path.open("w", encoding="utf-8") as out:
        out.write("学校名称,所在地,创办时间,占地面积\n")
        for _ in range(rows):
            name = letters(chance, 3) + chance.choice(["中学", "小学", "学院"])
            place = chance.choice(["北京", "上海", "深圳", letters(chance, 2) + "县"])
            out.write(f"{name},{place},{chance.randint(1900, 2020)}年,{chance.randint(10, 900)}亩\n")


def _names(path: Path, knowledge: Knowledge) -> dict[str, str]:
    """Return a page's Chinese names and short values, each with its class."""
    page = view(path.name, parse_page(Page(path.name, path.name, "html", path.read_bytes())), knowledge)
    classes = {}
    for reading in page.readings:
        first = 1 if reading.kind == "key-value" else 0  # keys stay
        cells = (cell for frame in reading.frames for record in frame.records for cell in record.cells[first:])
        classes |= {item.name: "Text" for cell in cells for item in items(cell, Header())}
    classes |= {mention.name: mention.entity_class for mention in mentions_of(page, knowledge)[0]}
    classes[page.subject.name] = page.info.entity_class
    chinese = filter(_HAN_NAME.fullmatch, classes)
    return {name: classes[name] for name in chinese if knowledge.library.familiarity(name) < 1}


def _mould(html: str, classes: dict[str, str]) -> Mould:
    """A name counts where no other character runs into it, and where an address spells it."""
    names = sorted(classes, key=len, reverse=True) or ["(?!)"]
    whole = f"(?<![\u4e00-\u9fff])(?:{'|'.join(names)})(?![\u4e00-\u9fff])"
    in_address = f"(?<=/)(?:{'|'.join(map(quote, names))})(?![%\\w])"
    return Mould(re.split(f"({whole}|{in_address}|{_FIGURE})", html), classes)


def _cast(mould: Mould, world: World, chance: random.Random) -> Iterator[str]:
    new = {name: _other_name(name, of_class, world, chance) for name, of_class in mould.classes.items()}
    new |= {quote(old): quote(name) for old, name in new.items()}
    for place, piece in enumerate(mould.pieces):
        if place % 2 and piece not in new:
            new[piece] = _other_figure(piece, chance)
        yield new[piece] if place % 2 else piece


def _other_name(name: str, entity_class: str, world: World, chance: random.Random) -> str:
    if entity_class in _SORTS:
        return world.pick(_SORTS[entity_class], chance.random(), known=chance.random() < _KNOWN).name
    changed = 1 if len(name) < 4 else 2
    return letters(chance, changed) + name[changed:]


def _other_figure(figure: str, chance: random.Random) -> str:
    """A year stays a year, and an id becomes one that no other page is likely to have."""
    if len(figure) == 4 and 1000 < int(figure) < 2030:
        return str(int(figure) - chance.randrange(20))
    if len(figure) > 4:
        return figure[:-3] + f"{chance.randrange(10**6):06}"
    return figure[:-1] + str(chance.randrange(10))


def main() -> None:
    parser = datasets.arguments(__doc__)
    parser.add_argument("--entities", type=int, default=ENTITIES)
    parser.add_argument("--pages", type=int, default=30_000)
    args = parser.parse_args()
    generated = Generated(args)
    for number in range(args.pages):
        generated.page(number)
    print(generated.kb(), generated.changed_kb(), sep="\n")


if __name__ == "__main__":
    main()
