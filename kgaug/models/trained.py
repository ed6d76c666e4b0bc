"""What every model records of where it came from."""

from collections.abc import Sequence

from msgspec import Struct

from kgaug.errors import KgaugError


class Trained(Struct, frozen=True, kw_only=True):
    trained_on: str = ""  # a hash of the labels
    script: str = ""  # the module that rebuilds it


def require_features(model: str, recorded: Sequence[str], given: Sequence[str]) -> None:
    """Refuse a model whose features or labels are not those that the code gives it."""
    if list(recorded) != list(given):
        raise KgaugError(f"the model for {model} was trained on other features; run scripts/train")
