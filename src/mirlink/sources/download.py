"""Fetch one address, trying again where the fault may pass."""

import io
import logging

import requests
from requests.adapters import HTTPAdapter, Retry
from tqdm import tqdm

log = logging.getLogger(__name__)

TIMEOUT_SECONDS = 8
NO_CONNECTION = "no connection"
RETRY = Retry(
    total=3,
    connect=1,
    read=1,
    backoff_factor=0.5,
    status_forcelist=(429, 500, 502, 503, 504),
    raise_on_status=False,
    respect_retry_after_header=False,
)


class DownloadError(Exception):
    """Says in a few words what went wrong."""


def download(url: str, most_bytes: int) -> bytes:
    content = io.BytesIO()
    try:
        with requests.Session() as session:
            session.mount(url, HTTPAdapter(max_retries=RETRY))
            reply = session.get(url, timeout=TIMEOUT_SECONDS, stream=True)
            if not reply.ok:
                raise DownloadError(f"HTTP {reply.status_code} {reply.reason}")
            quiet = not log.isEnabledFor(logging.INFO)
            with tqdm(unit="B", unit_scale=True, leave=False, delay=1, disable=quiet) as progress:
                for chunk in reply.iter_content(1 << 16):
                    progress.update(content.write(chunk))
                    if content.tell() > most_bytes:
                        raise DownloadError("far larger than expected")
    except requests.RequestException as error:
        raise DownloadError(_reason(error)) from error
    return content.getvalue()


def _reason(error: requests.RequestException) -> str:
    if isinstance(error, requests.exceptions.SSLError):
        return "bad certificate"
    if isinstance(error, requests.exceptions.ChunkedEncodingError):
        return "cut off"
    if "timed out" in str(error):
        return "timed out"
    return NO_CONNECTION if isinstance(error, requests.ConnectionError) else type(error).__name__
