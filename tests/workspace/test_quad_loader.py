import random

from pyoxigraph import RdfFormat, Store, parse

from kgaug.workspace import quad_loader


def test_the_store_ends_as_if_each_change_had_been_made_at_once(tmp_path, monkeypatch):
    monkeypatch.setattr(quad_loader, "_QUADS_A_LOAD", 5)
    lines = [f'<urn:s> <urn:p> "值\u2028{number}" <urn:g> .\n'.encode() for number in range(8)]
    chance, store, expected = random.Random(0), Store(), set()
    with quad_loader.QuadLoader(store, tmp_path) as loader:
        for _ in range(20):
            for line in chance.choices(lines, k=chance.randrange(30)):
                (loader.remove if line in expected else loader.add)(line)
                expected ^= {line}
            loader.load()
            assert set(store) == set(parse(b"".join(expected), RdfFormat.N_QUADS))
