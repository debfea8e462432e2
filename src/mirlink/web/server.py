"""`serve`: run the explorer."""

import logging
import os
import socket
from collections.abc import Sequence
from typing import Unpack

import numpy as np
import uvicorn

from mirlink.api.predictors import ModelOptions, open_predictor
from mirlink.errors import InputError
from mirlink.models.threads import limited_threads
from mirlink.web.app import create_app
from mirlink.web.guard import LOOPBACK

log = logging.getLogger(__name__)


def serve(
    *,
    host: str = "127.0.0.1",
    port: int = 8000,
    allow_host: Sequence[str] = (),
    **options: Unpack[ModelOptions],
) -> None:
    """Serve until interrupted. `allow_host` lists further names that browsers may use for it."""
    family, shown = (socket.AF_INET6, f"[{host}]") if ":" in host else (socket.AF_INET, host)
    try:
        listener = socket.create_server((host, port), family=family, backlog=512)
    except OSError as error:
        reason = os.strerror(error.errno) if error.errno and error.errno > 0 else "no such address"
        raise InputError(
            f"Cannot listen on {shown}:{port} ({reason}). Try another --port or --host."
        ) from error
    with listener:
        # Accepted connections inherit this. Without it, each reply waits 40 ms for an ACK.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        predictor = open_predictor(options)
        app = create_app(predictor, (*LOOPBACK, shown, *allow_host))
        if predictor.takes_unseen:
            # Builds the features now, so that the first visitor need not wait.
            predictor.restored().score_block(np.arange(1), np.arange(1))
        for note in predictor.data.notes:
            log.info(note)
        log.warning(
            "mirlink is at http://%s:%d (Ctrl-C stops it)", shown, listener.getsockname()[1]
        )
        with limited_threads(1):
            uvicorn.Server(uvicorn.Config(app, log_level="warning")).run([listener])
