"""From the shared options to a fitted model."""

import os
from typing import TypeAlias

from mirlink.analysis.fitting import fit_predictor
from mirlink.analysis.predictor import Predictor
from mirlink.api.options import DataOptions, FitOptions, check_names, read_options
from mirlink.errors import InputError, require_at_least
from mirlink.loading.load import load_data, read_own_data
from mirlink.loading.user import with_added
from mirlink.models.registry import MODELS, ModelSource, ModelSpec
from mirlink.sources.access import Sources
from mirlink.storage.files import PathLike
from mirlink.tables.table import TableSource

AnyModel: TypeAlias = ModelSource | PathLike | Predictor


class ModelOptions(DataOptions, FitOptions, total=False):
    """`model` is a name, a class, a saved file or `train`'s result. `add` is further pairs."""

    model: AnyModel | None
    add: "TableSource | None"
    jobs: int | None


def inputs_of(options: ModelOptions) -> list[object]:
    return [options.get("data"), options.get("model"), options.get("add")]


def is_saved(model: object) -> bool:
    return isinstance(model, os.PathLike) or (
        isinstance(model, str) and model.lower() not in MODELS and os.path.isfile(model)
    )


def open_predictor(options: ModelOptions) -> Predictor:
    check_names(options, ModelOptions)
    if (jobs := options.get("jobs")) is None:
        return _open(options)
    from mirlink.models.threads import limited_threads

    require_at_least("--jobs", jobs, 1)
    with limited_threads(jobs):
        return _open(options)


def _open(options: ModelOptions) -> Predictor:
    model, added = options.get("model") or "ensemble", options.get("add")
    # Never through the cache: added pairs are often unpublished.
    extra = None if added is None else read_own_data(added, Sources.at(options.get("mirror")), {})
    if isinstance(model, Predictor) or is_saved(model):
        predictor = _saved(model, options)
    else:
        assert not isinstance(model, os.PathLike)
        spec = ModelSpec.of(
            model, options.get("set"), options.get("seed", 0), options.get("device", "cpu")
        )
        data = load_data(options.get("data"), **read_options(options))
        if extra and spec.name != "ensemble":
            return fit_predictor(spec, with_added(data, extra), keep=False)
        predictor = fit_predictor(spec, data)
    if extra and not predictor.takes_unseen:
        raise InputError(
            "This saved model cannot take further pairs. Name the model instead of its file."
        )
    return predictor.rescored_on(with_added(predictor.data, extra)) if extra else predictor


def _saved(model: AnyModel, options: ModelOptions) -> Predictor:
    if not isinstance(model, Predictor):
        assert not isinstance(model, type)
        model = Predictor.load(model, Sources.at(options.get("mirror")))
    if options.get("set"):
        raise InputError("--set cannot change a model that is already fitted. Train it again.")
    if options.get("data") is not None:
        data, own = load_data(options["data"], **read_options(options)), model.data
        if (data.mirnas, data.diseases) != (own.mirnas, own.diseases) or (
            data.is_known != own.is_known
        ).any():
            raise InputError(
                f"The model was trained on {own.name}, whose labels or pairs differ from those of "
                f"{data.name}. Leave out --data, or train a model on it."
            )
    return model
