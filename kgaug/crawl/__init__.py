"""Fetching pages politely into WARC files. It needs the `crawl` extra."""
