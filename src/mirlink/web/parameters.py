"""The types of the API's parameters. Their choices are the library's."""

from typing import Annotated

from pydantic import GetPydanticSchema, StringConstraints
from pydantic_core.core_schema import literal_schema

from mirlink import choices
from mirlink.names.resolution import MAX_NAME_LENGTH


def _one_of(*values: str) -> GetPydanticSchema:
    return GetPydanticSchema(lambda *_: literal_schema(list(values)))


Name = Annotated[str, StringConstraints(max_length=MAX_NAME_LENGTH)]
Format = Annotated[str, _one_of(*choices.FILE_FORMATS)]
ShortlistFormat = Annotated[str, _one_of(*choices.FILE_FORMATS, "fasta")]
Kind = Annotated[str, _one_of(*choices.KINDS)]
Sort = Annotated[str, _one_of(*choices.SORTS)]
Test = Annotated[str, _one_of(*choices.TESTS)]
Direction = Annotated[str, _one_of(*choices.DIRECTIONS)]
Sample = Annotated[str, _one_of(*choices.SAMPLES)]
