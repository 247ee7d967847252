"""Fetches a public corpus from its publisher."""

import logging
import shutil
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

import pooch
from filelock import FileLock
from requests import RequestException, Timeout

from newsfilter_app.sim.corpora.catalogue import PublicCorpus
from newsfilter_app.sim.corpora.corpus import read_documents
from newsfilter_app.sim.corpora.documents import CorpusError

MAX_DOWNLOAD_BYTES = 200 * 2**20
_CHUNK_BYTES = 2**17


def download(known: PublicCorpus, folder: Path, report: Callable[[str, int, int], None]) -> None:
    """`folder` appears only once the whole corpus has arrived and proved to be the right one."""
    pooch.get_logger().setLevel(logging.WARNING)
    draft = folder.with_suffix(".partial")
    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(folder.with_suffix(".lock")):
        if folder.exists():
            return
        shutil.rmtree(draft, ignore_errors=True)
        try:
            for address, sha256 in known.downloads.items():
                _fetch(address, sha256, draft, report)
            read_documents(known.name, draft)
            draft.rename(folder)
        except CorpusError as error:
            raise CorpusError(
                f"Could not download {known.title}. {error} Try again, or give a copy by its path."
            ) from error
        finally:
            shutil.rmtree(draft, ignore_errors=True)


def _fetch(
    address: str, sha256: str | None, folder: Path, report: Callable[[str, int, int], None]
) -> None:
    name = address.rpartition("/")[2]
    meter = _Meter(f"Downloading {name}", report)
    downloader = pooch.HTTPDownloader(progressbar=meter, chunk_size=_CHUNK_BYTES, timeout=30)
    try:
        pooch.retrieve(address, sha256, name, folder, downloader=downloader)
    except RequestException as error:
        raise CorpusError(_cause(address, error)) from error
    except ValueError as error:
        raise CorpusError(f"The file at {address} has the wrong checksum.") from error


def _cause(address: str, error: RequestException) -> str:
    host = urlsplit(address).hostname
    if error.response is not None:
        return f"{address} answered with the error {error.response.status_code}."
    if isinstance(error, Timeout):
        return f"{host} took too long to answer."
    return f"{host} could not be reached, or broke off. Check that you are online."


@dataclass
class _Meter:
    """The progress bar that pooch expects."""

    activity: str
    report: Callable[[str, int, int], None]
    total: int = 0
    done: int = 0

    def update(self, size: int) -> None:
        self.done += size
        if self.done > MAX_DOWNLOAD_BYTES:
            raise CorpusError(f"It is over the limit of {MAX_DOWNLOAD_BYTES // 2**20} MiB.")
        self.report(self.activity, min(self.done, self.total), self.total)

    def reset(self) -> None:
        self.done = 0

    def close(self) -> None:
        """There is nothing to release."""
