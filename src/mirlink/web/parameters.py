"""The types of the API's parameters. Their choices are the library's."""

from typing import TYPE_CHECKING, Annotated, Literal

from pydantic import StringConstraints

from mirlink import choices
from mirlink.names.resolution import MAX_NAME_LENGTH

Name = Annotated[str, StringConstraints(max_length=MAX_NAME_LENGTH)]

if TYPE_CHECKING:
    Format = ShortlistFormat = Kind = Sort = Test = Direction = Sample = str
else:
    _FORMATS = ("json", *(one for one in choices.FILE_FORMATS if one != "json"))
    Format = Literal[_FORMATS]
    ShortlistFormat = Literal[(*_FORMATS, "fasta")]
    Kind = Literal[choices.KINDS]
    Sort = Literal[choices.SORTS]
    Test = Literal[choices.TESTS]
    Direction = Literal[choices.DIRECTIONS]
    Sample = Literal[choices.SAMPLES]
