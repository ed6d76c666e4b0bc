import pytest

from kgaug.identity import public_url


@pytest.mark.parametrize(
    ("url", "public"),
    [
        ("https://ann:p@ss@example.org/a?token=x&id=3", "https://example.org/a?id=3"),
        ("https://example.org/a?access_token=x#top", "https://example.org/a#top"),
        ("https://example.org/a;jsessionid=A1?API-Key=x&X-Amz-Date=1#id_token=x", "https://example.org/a"),
        ("//example.org/a?key=AIzaSyA1b2C3d4E5f6G7h8I9j0", "//example.org/a"),
    ],
)
def test_a_public_url_has_no_secrets(url, public):
    assert public_url(url) == public


@pytest.mark.parametrize(
    "url", ["https://example.org/@ann?key=深圳&&title=Token&sid=12#", "https://example.org/wiki/a#Password", "a?", ""]
)
def test_a_url_without_secrets_stays_as_it_is(url):
    assert public_url(url) == url
