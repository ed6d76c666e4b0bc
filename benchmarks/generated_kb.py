"""A seeded KB of any size, in the namespaces of the Chinese KB of the data sets.

Each entity is a function of its number, so nothing is held in memory. Names and links are skewed: a few are very
common, as in a real encyclopedia.
"""

import random
from collections.abc import Iterator, Sequence
from typing import NamedTuple

BASE = "http://example.org/cndbpedia/"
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


def triples(world: World) -> Iterator[str]:
    """Yield N-Triples: the concepts, and then seven triples for each entity."""
    for top, *concepts in _CONCEPTS.values():
        yield from (f'<{BASE}concept/{name}> <{_RDFS}label> "{name}"@zh .\n' for name in (top, *concepts))
        yield from (f"<{BASE}concept/{name}> <{_RDFS}subClassOf> <{BASE}concept/{top}> .\n" for name in concepts)
    for entity in map(world.entity, range(world.size)):
        pairs = [f'<{_RDFS}label> "{entity.name}"@zh', f"<{_TYPE}> <{BASE}concept/{entity.concept}>"]
        for name, value in world.facts(entity):
            spelled = f'"{value}"' if isinstance(value, str) else f"<{value.iri}>"
            pairs.append(f"<{BASE}property/{name}> {spelled}")
        subject = f"<{entity.iri}> "
        yield subject + f" .\n{subject}".join(pairs) + " .\n"


def letters(chance: random.Random, length: int) -> str:
    """Return some Chinese characters that mean nothing."""
    return "".join(chance.choices(_LETTERS, k=length))


def _skewed(choices: Sequence[str], draw: float) -> str:
    return choices[int(len(choices) * draw**2)]


def _mixed(number: int) -> int:
    """Scramble a number into 64 bits, many times quicker than seeding a generator would."""
    number = (number + 1) * 0x9E3779B97F4A7C15 & 0xFFFFFFFFFFFFFFFF
    number = (number ^ number >> 31) * 0xBF58476D1CE4E5B9 & 0xFFFFFFFFFFFFFFFF
    return number ^ number >> 29
