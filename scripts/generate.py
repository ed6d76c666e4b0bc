"""Write a seeded KB of any size, and pages about its entities.

Each entity is a function of its number, so nothing is held in memory. Names and links are skewed: a few are very
common, as in a real encyclopedia. No two pages are alike, and most names in their tables are not in the KB.
"""

import argparse
import gzip
import random
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

BASE = "http://example.org/generated/"
_RDFS = "http://www.w3.org/2000/01/rdf-schema#"
_TYPE = "http://www.w3.org/1999/02/22-rdf-syntax-ns#type"
_SURNAMES = "王李张刘陈杨黄赵吴周徐孙马朱胡郭何高林罗郑梁谢宋唐许韩冯邓曹彭曾肖田董袁潘于蒋蔡余杜叶程苏魏吕丁任沈"
_LETTERS = [chr(code) for code in range(0x4E00, 0x9FA5) if len(chr(code).encode("gb2312", "ignore")) == 2]
random.Random(0).shuffle(_LETTERS)
_SORTS = ("person", "person", "person", "person", "work", "work", "work", "place", "place", "school")
_CONCEPTS = {
    "person": ("人物", "演员", "作家", "运动员", "学者", "歌手"),
    "work": ("作品", "电影", "电视剧", "小说", "专辑"),
    "place": ("地点", "村", "镇", "乡", "县", "市"),
    "school": ("学校", "小学", "中学", "学院"),
}
# For each sort, its five properties and what they hold.
_PROPERTIES = {
    "person": {"出生日期": "date", "出生地": "place", "毕业院校": "school", "代表作品": "work", "身高": "厘米"},
    "work": {"导演": "person", "主演": "person", "编剧": "person", "上映时间": "date", "片长": "分钟"},
    "place": {"所属地区": "place", "面积": "平方千米", "人口": "人", "海拔": "米", "设立时间": "date"},
    "school": {"校长": "person", "所在地": "place", "创办时间": "date", "占地面积": "亩", "学生人数": "人"},
}
_TABLES = {
    "person": (("参演电影", "work"), ("合作演员", "person")),
    "work": (("演员", "person"), ("取景地", "place")),
    "place": (("下辖地区", "place"), ("主要学校", "school"), ("著名人物", "person")),
    "school": (("知名校友", "person"), ("合作院校", "school")),
}


class Entity(NamedTuple):
    number: int
    sort: str
    concept: str
    name: str
    sense: str

    @property
    def iri(self) -> str:
        return f"{BASE}resource/{self.name}" + (f"（{self.sense}）" if self.sense else f"/{self.number}")


class World:
    """The entities numbered below `size` are in the KB. Those above it are for pages to mention."""

    def __init__(self, size: int, seed: int = 0) -> None:
        self.size, self._seed = size - size % len(_SORTS), seed

    def entity(self, number: int) -> Entity:
        bits, sort = _mixed(number * 2 + self._seed * 2**40), _SORTS[number % len(_SORTS)]
        draws = [(bits >> shift & 0xFFF) / 0x1000 for shift in (0, 12, 24, 36, 48)]
        letters = "".join(_skewed(_LETTERS, draw) for draw in draws[:3])
        concept = _skewed(_CONCEPTS[sort][1:], draws[3])
        if sort == "person":
            name = _skewed(_SURNAMES, draws[2]) + letters[: 1 + (draws[4] > 0.15)]
        elif sort == "work":
            name = letters + _skewed(_LETTERS, draws[4]) * (draws[4] > 0.4)
        else:
            name = letters[: 2 + (draws[4] > 0.6)] + concept
        return Entity(number, sort, concept, name, f"{number}号{concept}" if bits >> 60 < 4 else "")

    def facts(self, entity: Entity) -> Iterator[tuple[str, Entity | str]]:
        bits = _mixed(entity.number * 2 + 1 + self._seed * 2**40)
        for name, holds in _PROPERTIES[entity.sort].items():
            bits = _mixed(bits)
            if holds in _CONCEPTS:
                yield name, self.pick(holds, bits / 2**64)
            elif holds == "date":
                yield name, f"{1920 + bits % 100}年{1 + bits // 100 % 12}月{1 + bits // 1200 % 28}日"
            else:
                yield name, f"{20 + bits % 9000}{holds}"

    def pick(self, sort: str, draw: float, known: bool = True) -> Entity:
        """Return an entity of a sort. Low numbers are the famous ones."""
        decade = int(self.size // len(_SORTS) * draw**3) * len(_SORTS) if known else self.size + int(draw * 10**9) * 10
        return self.entity(decade + _SORTS.index(sort) + int(draw * 10**6) % _SORTS.count(sort))


def write_kb(world: World, path: Path) -> None:
    """Write seven triples for each entity."""
    with gzip.open(path, "wt", compresslevel=1, encoding="utf-8") as out:
        for top, *concepts in _CONCEPTS.values():
            out.writelines(f'<{BASE}concept/{each}> <{_RDFS}label> "{each}"@zh .\n' for each in (top, *concepts))
            out.writelines(f"<{BASE}concept/{each}> <{_RDFS}subClassOf> <{BASE}concept/{top}> .\n" for each in concepts)
        for entity in map(world.entity, range(world.size)):
            said = [f'<{_RDFS}label> "{entity.name}"@zh', f"<{_TYPE}> <{BASE}concept/{entity.concept}>"]
            for name, value in world.facts(entity):
                said.append(
                    f"<{BASE}property/{name}> " + (f'"{value}"' if isinstance(value, str) else f"<{value.iri}>")
                )
            subject = f"<{entity.iri}> "
            out.write(subject + f" .\n{subject}".join(said) + " .\n")


def write_pages(world: World, count: int, folder: Path, seed: int = 0) -> None:
    """Write pages with an infobox, some prose, and one to three more tables."""
    chance = random.Random(seed)
    for number, subject in enumerate(map(world.entity, chance.sample(range(world.size), count))):
        path = folder / f"{number // 1000:04}" / f"{subject.number}.html"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(_page(world, subject, chance), "utf-8")


def _page(world: World, subject: Entity, chance: random.Random) -> str:
    fields = [("中文名", subject.name), *world.facts(subject), ("别名", _text(chance, 3)), ("荣誉", _text(chance, 6))]
    body = [
        "<dl>",
        *(f'<dt class="basicInfo-item">{key}</dt><dd>{_cell(value)}</dd>' for key, value in fields),
        "</dl>",
    ]
    for title, sort in _TABLES[subject.sort][: chance.randint(1, 3)]:
        rows = [
            world.pick(sort, chance.random(), known=chance.random() < 0.3)
            for _ in range(min(int(2 + chance.lognormvariate(1.6, 0.8)), 200))
        ]
        body.append(f"<h2>{title}</h2>")
        body += (f"<div><span>{_text(chance, 120)}。</span></div>" for _ in range(20))
        body.append(_table(world, rows, chance))
    title = f"{subject.name}（{subject.sense}）" if subject.sense else subject.name
    address = f'<link rel="canonical" href="https://baike.baidu.com/item/{subject.name}/{subject.number}">'
    head = f'<meta charset="utf-8"><title>{title}_百度百科</title>{address}'
    return f"<html><head>{head}</head><body><h1>{subject.name}</h1>{''.join(body)}</body></html>"


def _table(world: World, rows: Sequence[Entity], chance: random.Random) -> str:
    """Write a list of names, or a table of them with some of their properties and a year."""
    if chance.random() < 0.25:
        lines = ["".join(f"<td>{_cell(each)}</td>" for each in rows[n : n + 4]) for n in range(0, len(rows), 4)]
    else:
        columns = chance.sample(list(_PROPERTIES[rows[0].sort]), chance.randint(1, 3))
        lines = ["".join(f"<th>{name}</th>" for name in ("名称", *columns, "入选年份"))]
        for entity in rows:
            values = [entity, *map(dict(world.facts(entity)).get, columns), f"{chance.randint(1950, 2024)}年"]
            lines.append("".join(f"<td>{_cell(value)}</td>" for value in values))
    return "<table>" + "".join(f"<tr>{line}</tr>" for line in lines) + "</table>"


def _cell(value: Entity | str | None) -> str:
    if not isinstance(value, Entity):
        return str(value)
    return value.name if value.number % 3 else f'<a href="/item/{value.name}/{value.number}">{value.name}</a>'


def _text(chance: random.Random, length: int) -> str:
    return "".join(chance.choices(_LETTERS, k=length))


def _skewed(choices: Sequence[str], draw: float) -> str:
    return choices[int(len(choices) * draw**2)]


def _mixed(number: int) -> int:
    """Scramble a number into 64 bits, many times quicker than seeding a generator would."""
    number = (number + 1) * 0x9E3779B97F4A7C15 & 0xFFFFFFFFFFFFFFFF
    number = (number ^ number >> 31) * 0xBF58476D1CE4E5B9 & 0xFFFFFFFFFFFFFFFF
    return number ^ number >> 29


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--entities", type=int, default=100_000)
    parser.add_argument("--pages", type=int, default=1_000)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    args.folder.mkdir(parents=True, exist_ok=True)
    world = World(args.entities, args.seed)
    write_kb(world, args.folder / "kb.nt.gz")
    write_pages(world, args.pages, args.folder / "pages", args.seed)


if __name__ == "__main__":
    main()
