"""Send a user's model class to another process, whether it comes from a file or a notebook."""

import io
import pickle
from typing import Any

import cloudpickle

from mirlink.data.dataset import Dataset
from mirlink.errors import InputError
from mirlink.models.plugins import PluginFile


def packed(model: type, *more: object) -> bytes:
    """A class that can be imported goes by name. Any other goes with all that it refers to."""
    file = io.BytesIO()
    try:
        _Packer(file, model.__name__).dump((model, *more))
    except (pickle.PicklingError, TypeError) as error:
        raise _cannot_travel(model.__name__, str(error)) from error
    return file.getvalue()


def unpacked(plugin: PluginFile | None, content: bytes) -> Any:
    if plugin:
        plugin.put_first_on_path()
        plugin.module()
    return pickle.loads(content)


class _Packer(cloudpickle.Pickler):  # type: ignore[misc]
    def __init__(self, file: io.BytesIO, model: str) -> None:
        super().__init__(file)
        self._model = model

    def reducer_override(self, thing: object) -> Any:
        if isinstance(thing, Dataset):
            raise InputError(
                f"{self._model} refers to the dataset {thing.name} from outside its class, which "
                "may hold the held-out pairs. Use only the dataset that fit is given."
            )
        if hasattr(type(thing), "cache_info") and thing.__module__ == "__main__":
            raise _cannot_travel(self._model, "it calls a function under functools.cache")
        return super().reducer_override(thing)


def _cannot_travel(model: str, reason: str) -> InputError:
    return InputError(
        f"Each fit of {model} runs in a new process, and the class cannot be sent there: {reason}. "
        'Put it in a file of its own, and give `model="FILE.py:CLASS"`.'
    )
