"""Names, numbers, quantities and dates: how they are parsed and compared."""

from kgaug.values.compare import name_similarity, same, similarity
from kgaug.values.lists import is_placeholder, split_list, split_note
from kgaug.values.model import Date, Number, Period, Range, Text, Value
from kgaug.values.names import fold, is_common_noun, is_name, simplified, split_bracket, tokens, unquoted
from kgaug.values.parse import is_loose_time, is_time, parse
from kgaug.values.periods import period_of
from kgaug.values.properties import Header, is_property_name, read_header, synonyms
from kgaug.values.restating import restated
from kgaug.words import width

__all__ = [
    "Date",
    "Header",
    "Number",
    "Period",
    "Range",
    "Text",
    "Value",
    "fold",
    "is_common_noun",
    "is_loose_time",
    "is_name",
    "is_placeholder",
    "is_property_name",
    "is_time",
    "name_similarity",
    "parse",
    "period_of",
    "read_header",
    "restated",
    "same",
    "similarity",
    "simplified",
    "split_bracket",
    "split_list",
    "split_note",
    "synonyms",
    "tokens",
    "unquoted",
    "width",
]
