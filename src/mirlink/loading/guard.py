"""Keep a model from loading data while it is fitted: the whole data holds the held-out pairs."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from mirlink.errors import InputError

_model_at_work: ContextVar[str | None] = ContextVar("model_at_work", default=None)


@contextmanager
def loading_refused(model: str) -> Iterator[None]:
    token = _model_at_work.set(model)
    try:
        yield
    finally:
        _model_at_work.reset(token)


def check_may_load() -> None:
    if (model := _model_at_work.get()) is not None:
        raise InputError(
            f"{model} loads a dataset of its own, which may hold the held-out pairs. Use only the "
            "dataset that fit is given; mirlink.view(train, NAME) has its similarities."
        )
