"""Small pages, tables and archives, written in a line or two, and what is read from them."""

import io
import zipfile
from datetime import datetime, timedelta

from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

from kgaug.interpret import NO_PIN, Knowledge, read
from kgaug.tables.html import parse_html


def table(*rows, caption="", header=True):
    """Write rows such as `城市|国家`. The first is the header."""
    lines = (
        "".join(f"<th>{cell}</th>" if header and not number else f"<td>{cell}</td>" for cell in row.split("|"))
        for number, row in enumerate(rows)
    )
    return f"<table><caption>{caption}</caption>" + "".join(f"<tr>{line}</tr>" for line in lines) + "</table>"


def infobox(title="", **fields):
    rows = "".join(f"<tr><th>{key}</th><td>{value}</td></tr>" for key, value in fields.items())
    return f'<table class="infobox"><caption>{title}</caption>{rows}</table>'


def listed_box(**fields):
    """Write an infobox that does not look like MediaWiki's, so that its page is known by its URL and not its title."""
    return '<dl class="info">' + "".join(f"<dt>{key}</dt><dd>{value}</dd>" for key, value in fields.items()) + "</dl>"


def page(title, *body, url=""):
    link = f'<link rel="canonical" href="{url}">' if url else ""
    return f"<html><head><title>{title}</title>{link}</head><body><h1>{title}</h1>{''.join(body)}</body></html>"


def archive(members):
    """Write a zip file with the texts of a dictionary."""
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as zipped:
        for name, text in members.items():
            zipped.writestr(name, text)
    return buffer.getvalue()


def warc(day, *answers):
    """Write a crawl of a day in 2026. Each answer is a URL with HTML, a status, or `("revisit", HTML)`."""
    writer = WARCWriter(buffer := io.BytesIO(), gzip=False)
    date = {"WARC-Date": f"{datetime(2026, 1, 1) + timedelta(days=day):%Y-%m-%dT%H:%M:%SZ}"}

    def response(url, status, html):
        headers = StatusAndHeaders(f"{status} -", [("Content-Type", "text/html; charset=utf-8")], "HTTP/1.1")
        body = html.encode()
        return writer.create_warc_record(
            url, "response", io.BytesIO(body), len(body), http_headers=headers, warc_headers_dict=date
        )

    for url, answer in answers:
        if isinstance(answer, tuple):
            digest = response(url, 200, answer[1]).rec_headers.get_header("WARC-Payload-Digest")
            writer.write_record(writer.create_revisit_record(url, digest, url, "2000-01-01T00:00:00Z", None, date))
        else:
            writer.write_record(response(url, answer, "") if isinstance(answer, int) else response(url, 200, answer))
    return buffer.getvalue()


def grid(html):
    return parse_html(html).tables[0].texts


def reading(html, pin=NO_PIN):
    return read(parse_html(html).tables[0], Knowledge(), pin)


def records(html, pin=NO_PIN):
    """Return each record of a table as a dictionary by header, or without headers as a list."""
    return [
        {header.text: cell.text for header, cell in zip(frame.headers, record.cells, strict=True)}
        if any(header.name for header in frame.headers)
        else [cell.text for cell in record.cells if cell.text]
        for frame in reading(html, pin).frames
        for record in frame.records
    ]
