"""All that the KB gives one entity under one property, however much that is."""

from collections.abc import Iterable

from kgaug.kb.entity import Entity
from kgaug.values import Number, Text, Value, fold, same

_FEW_TEXTS = 50  # up to which each is compared, and so found with a gloss too, as 兔科 Leporidae is for 兔科


class StatedValues:
    def __init__(self, entity: Entity, predicate: str) -> None:
        self.entities = {iri for iri, predicates in entity.links.items() if predicate in predicates}
        self._texts: dict[str, list[Text]] = {}
        self._figures: list[Value] = []
        for value in entity.values.get(predicate, ()):
            if isinstance(value, Text):
                self._texts.setdefault(fold(value.text), []).append(value)
            else:
                self._figures.append(value)

    def __bool__(self) -> bool:
        return bool(self._texts or self._figures)

    def has(self, value: Value) -> bool:
        """Tell whether a value is among them, in any spelling."""
        return any(same(value, other) for others in (self._texts_like(value), self._figures) for other in others)

    def _texts_like(self, value: Value) -> Iterable[Text]:
        if len(self._texts) <= _FEW_TEXTS:
            return (text for texts in self._texts.values() for text in texts)
        if isinstance(value, Number):
            return self._texts.get(fold(str(value.amount)), ())
        return self._texts.get(fold(value.text), ()) if isinstance(value, Text) else ()
