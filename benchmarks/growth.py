"""How the CPU time to read a cell, or wikitext, grows with its size. Linear time is a ratio of about 10."""

import time
from collections.abc import Callable

from kgaug.tables.html import parse_html
from kgaug.tables.items import items
from kgaug.tables.wikitext import to_html
from kgaug.values import Header

SIZES = (3_000, 30_000)


def read_cell(html: str) -> None:
    article = parse_html(f'<table class="wikitable"><tr><td>{html}</table>')
    items(article.tables[0].grid[0][0], Header("成员"))


def read_wikitext(text: str) -> None:
    parse_html(to_html(text))


def repeated(form: str, size: int) -> str:
    """Repeat a form with another number each time, so that no cache helps."""
    return "".join(form.replace("@", str(size + number)) for number in range(size))


INPUTS: dict[str, Callable[[int], None]] = {
    "a cell of names": lambda size: read_cell(repeated("青石@号、", size)),
    "a cell of links": lambda size: read_cell(repeated('<a href="/wiki/@">青石@号</a>、', size)),
    "a cell of lines with footnotes": lambda size: read_cell(repeated("青石@号<sup>1</sup><br>", size)),
    "unclosed templates": lambda size: read_wikitext(repeated("{{a|", size)),
    "unclosed links": lambda size: read_wikitext(repeated("[[a|", size)),
    "unclosed footnotes": lambda size: read_wikitext(repeated("<ref>a", size)),
    "unclosed tags": lambda size: read_wikitext("{|\n|" + repeated("<small>a<li>", size // 10) + "\n|}"),
    "a wikitable": lambda size: read_wikitext("{|\n" + repeated("|-\n| [[青石@号]] || {{convert|@|m}}\n", size) + "|}"),
}


def main() -> None:
    for name, read in INPUTS.items():
        read(10)
        seconds = []
        for size in SIZES:
            start = time.process_time()
            read(size)
            seconds.append(time.process_time() - start)
        print(f"{name:32} {seconds[0]:6.2f} s {seconds[1]:6.2f} s  ratio {seconds[1] / seconds[0]:.0f}")


if __name__ == "__main__":
    main()
