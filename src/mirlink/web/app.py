"""The JSON API and the pages."""

import functools
import threading
from collections.abc import Collection
from pathlib import Path
from typing import Annotated, Any, Literal

from fastapi import FastAPI, File, Form, Query, Request, UploadFile
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse, JSONResponse, Response
from fastapi.staticfiles import StaticFiles

from mirlink import __version__
from mirlink.analysis.predictor import Predictor
from mirlink.api import lists
from mirlink.api import predict as questions
from mirlink.api import trust as testing
from mirlink.errors import InputError, MirlinkError
from mirlink.names.resolution import MAX_NAME_LENGTH
from mirlink.results.formats import encoded
from mirlink.results.result import Result
from mirlink.tables.table import Upload
from mirlink.web.guard import LOOPBACK, MAX_UPLOAD_BYTES, Guard
from mirlink.web.search import Search

STATIC = Path(__file__).with_name("static")
PAGES = ("/", "/disease", "/mirna", "/pair", "/list", "/trust", "/docs")

Format = Literal["json", "csv", "tsv", "xlsx"]
Name = Annotated[str, Query(max_length=MAX_NAME_LENGTH)]
_MEDIA_TYPES = {
    "json": "application/json",
    "csv": "text/csv",
    "tsv": "text/tab-separated-values",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}


def create_app(predictor: Predictor, hosts: Collection[str] = LOOPBACK) -> FastAPI:
    # FastAPI's own documentation pages load scripts from the internet.
    app = FastAPI(
        title="mirlink",
        version=__version__,
        openapi_url="/api/openapi.json",
        docs_url=None,
        redoc_url=None,
    )
    app.add_middleware(Guard, hosts=hosts)
    app.add_exception_handler(MirlinkError, _refuse)
    app.add_exception_handler(RequestValidationError, _refuse)
    app.mount("/static", StaticFiles(directory=STATIC))
    for page in PAGES:
        app.get(page, include_in_schema=False)(lambda: FileResponse(STATIC / "index.html"))
    scope = _Scopes(predictor)
    _add_questions(app, predictor, scope)
    _add_uploads(app, predictor, scope)
    return app


class _Scopes:
    """The predictor, widened to unseen names. That takes a second, so the latest are kept."""

    def __init__(self, predictor: Predictor) -> None:
        self._predictor, self._lock = predictor, threading.Lock()
        self._including = functools.lru_cache(maxsize=4)(predictor.including)

    def __call__(self, mirna: str = "", disease: str = "") -> Predictor:
        base = self._predictor
        unseen = [
            tuple(labels.missing([name]))
            for labels, name in ((base.mirnas, mirna), (base.diseases, disease))
        ]
        if not any(unseen):
            return base
        with self._lock:
            return self._including(*unseen)


def _add_questions(app: FastAPI, predictor: Predictor, scope: _Scopes) -> None:
    search, data = Search(predictor), predictor.data

    @app.get("/api/about")
    def about() -> dict[str, Any]:
        """The data and the model behind this server, with a methods paragraph."""
        popular = [
            [
                labels[index]
                for index in (-degrees).argsort()[:30]
                if side.find_candidates(labels[index])
            ][:6]
            for labels, degrees, side in zip(
                (data.mirnas, data.diseases),
                data.degrees,
                (predictor.mirnas, predictor.diseases),
                strict=True,
            )
        ]
        return {
            "mirnas": int(data.is_candidate.sum()),
            "diseases": data.shape[1],
            "pairs": int(data.is_known.sum()),
            "examples": dict(zip(("mirna", "disease"), popular, strict=True)),
            "notes": data.notes,
            "methods": testing.methods(model=predictor),
            "provenance": predictor.provenance,
        }

    @app.get("/api/suggest")
    def suggest(q: Name, kind: Literal["mirna", "disease"] | None = None) -> dict[str, Any]:
        """Diseases and miRNAs that a text may be the start of."""
        return {"results": search.suggest(q, kind)}

    @app.get("/api/predict")
    def predict(
        disease: Name = "",
        mirna: Name = "",
        top: int = 20,
        include_known: bool = False,
        sort: Literal["score", "specificity"] = "score",
        format: Format = "json",
    ) -> Response:
        """Ranked miRNAs for a disease, or diseases for a miRNA."""
        if bool(disease) == bool(mirna):
            raise InputError("Give either disease or mirna.")
        result = questions.predict(
            disease or (),
            mirna=mirna or (),
            top=top,
            include_known=include_known,
            sort=sort,
            model=scope(mirna, disease),
        )
        return _respond(result, format, "predictions")

    @app.get("/api/explain")
    def explain(mirna: Name, disease: Name, format: Format = "json") -> Response:
        """A pair's papers and what its score rests on, a row for each finding."""
        return _respond(
            questions.explain(mirna, disease, model=scope(mirna, disease)), format, "explanation"
        )

    @app.get("/api/trust")
    def trust(format: Format = "json") -> Response:
        """The back-test: by rank, the share of new pairs that were reported later."""
        return _respond(testing.trust(model=predictor), format, "back-test")


def _add_uploads(app: FastAPI, predictor: Predictor, scope: _Scopes) -> None:
    @app.post("/api/annotate")
    def annotate(
        file: UploadFile,
        disease: Annotated[str, Form(max_length=MAX_NAME_LENGTH)],
        column: Annotated[str, Form()] = "",
        format: Format = "json",
    ) -> Response:
        """A table of miRNAs, unchanged, with status, score and papers for a disease."""
        result = lists.annotate(
            _upload(file), disease, column=column or None, model=scope(disease=disease)
        )
        return _respond(result, format, "annotated")

    @app.post("/api/enrich")
    def enrich(
        file: UploadFile,
        background: Annotated[UploadFile | None, File()] = None,
        test: Annotated[Literal["matched", "hypergeometric"], Form()] = "matched",
        column: Annotated[str, Form()] = "",
        format: Format = "json",
    ) -> Response:
        """Diseases over-represented in a list of miRNAs."""
        others = _upload(background) if background else None
        result = lists.enrich(
            _upload(file), background=others, test=test, column=column or None, data=predictor.data
        )
        return _respond(result, format, "enrichment")


def _upload(file: UploadFile) -> Upload:
    return Upload(
        (file.filename or "the upload")[:100],
        file.file.read(),
        limit=4 * MAX_UPLOAD_BYTES,
        max_cells=1_000_000,
        max_rows=50_000,
    )


def _respond(result: Result, form: str, name: str) -> Response:
    headers = (
        {} if form == "json" else {"Content-Disposition": f'attachment; filename="{name}.{form}"'}
    )
    return Response(b"".join(encoded(result, form)), media_type=_MEDIA_TYPES[form], headers=headers)


def _refuse(_: Request, error: Exception) -> Response:
    if isinstance(error, RequestValidationError):
        return JSONResponse(
            {"error": " ".join(f"{one['loc'][-1]}: {one['msg']}." for one in error.errors())}, 422
        )
    return JSONResponse({"error": str(error)}, 400 if isinstance(error, InputError) else 503)
