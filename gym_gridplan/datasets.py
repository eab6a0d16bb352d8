"""Public level sets, downloaded on first use and verified by their content."""

import gzip
import hashlib
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from .files import data_folder
from .sources import LevelError


@dataclass(frozen=True)
class Dataset:
    """One gzipped file, or one `folder` of a zipped repository."""

    url: str
    filename: str  # what the download is called in the data folder
    sha256: str  # of the unpacked files, joined in name order
    folder: str = ""

    def files(self) -> Iterator[tuple[str, bytes]]:
        """The name and the content of each file, one at a time."""
        return self._read(self._fetch())

    def _fetch(self) -> Path:
        """Where the verified set is, after a download if need be."""
        download = data_folder() / self.filename
        unpacked = download.with_suffix("") / self.folder
        for path in unpacked, download:
            if path.exists():
                self._verify(path, str(path))
                return path
        self._download(download)
        return download

    def _download(self, target: Path) -> None:
        import pooch

        try:
            target.parent.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(prefix=".", dir=target.parent) as scratch:
                partial = Path(scratch, target.name)
                pooch.HTTPDownloader(progressbar=True, timeout=30)(self.url, str(partial), None)
                self._verify(partial, f"The download from {self.url}", every_set=True)
                partial.replace(target)
        except OSError as error:
            raise OSError(
                f"could not download {self.url} ({type(error).__name__}). Get it another way and "
                f"save it as {target}, or unpack it to {target.with_suffix('')}. "
                "GYM_GRIDPLAN_DATA chooses another folder."
            ) from error

    def _verify(self, path: Path, described: str, every_set: bool = False) -> None:
        digest, is_whole = hashlib.sha256(), True
        try:
            for _, content in self._read(path):
                digest.update(content.replace(b"\r\n", b"\n"))  # as git on Windows checks them out
            if every_set and path.suffix == ".zip":
                with zipfile.ZipFile(path) as archive:
                    is_whole = archive.testzip() is None
        except (zipfile.BadZipFile, gzip.BadGzipFile, zlib.error, EOFError):
            is_whole = False
        if not is_whole or digest.hexdigest() != self.sha256:
            raise LevelError(
                f"{described} is damaged, or is not the published set: its SHA-256 differs. "
                "Download it again; to read other levels, load them by their path."
            )

    def _read(self, path: Path) -> Iterator[tuple[str, bytes]]:
        if path.is_dir():
            yield from ((str(file), file.read_bytes()) for file in sorted(path.glob("[!.]*.txt")))
        elif path.suffix == ".zip":
            with zipfile.ZipFile(path) as archive:
                names = sorted(name for name in archive.namelist() if f"/{self.folder}/" in name)
                yield from ((name, archive.read(name)) for name in names if name.endswith(".txt"))
        else:
            content = path.read_bytes()
            yield path.name, gzip.decompress(content) if path.suffix == ".gz" else content
