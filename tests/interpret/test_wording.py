import pytest

from kgaug.interpret.wording import wording_of
from kgaug.words import languages

CHINESE = next(language for language in languages() if language.code == "zh")


@pytest.mark.parametrize(
    ("title", "wording"),
    [
        ("云汀市境内主要中学（部分）", "主要中学"),
        ("附：历任校长", "历任校长"),
        ("附属医院一览表", "附属医院"),
        ("附近景点", "附近景点"),
        ("2019年", ""),
    ],
)
def test_a_title_is_reduced_to_the_words_for_a_relation(title, wording):
    assert wording_of(title, "云汀市", CHINESE) == wording
