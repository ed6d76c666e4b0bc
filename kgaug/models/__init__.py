"""Small trained models, stored as JSON beside this file. `scripts/train` rebuilds them."""

from functools import cache
from importlib.resources import files
from typing import TypeVar

import msgspec

_Model = TypeVar("_Model")


@cache
def load(name: str, shape: type[_Model]) -> _Model:
    """Return the model that ships under a name."""
    return msgspec.json.decode(files(__name__).joinpath(f"{name}.json").read_bytes(), type=shape)
