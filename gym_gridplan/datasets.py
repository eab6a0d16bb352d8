"""Public level sets, downloaded on first use and verified by their content."""

import gzip
import hashlib
import tempfile
import zipfile
import zlib
from dataclasses import dataclass
from pathlib import Path

from .files import data_folder
from .sources import LevelError

Files = list[tuple[str, bytes]]


@dataclass(frozen=True)
class Dataset:
    """One gzipped file, or one `folder` of a zipped repository."""

    url: str
    filename: str  # what the download is called in the data folder
    sha256: str  # of the unpacked files, joined in name order
    folder: str = ""

    def files(self) -> Files:
        """The name and the content of each file."""
        download = data_folder() / self.filename
        unpacked = download.with_suffix("") / self.folder
        for path in unpacked, download:
            if path.exists():
                return self._verified(path, str(path))
        return self._download(download)

    def _download(self, target: Path) -> Files:
        import pooch

        try:
            target.parent.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(prefix=".", dir=target.parent) as scratch:
                partial = Path(scratch, target.name)
                pooch.HTTPDownloader(progressbar=True, timeout=30)(self.url, str(partial), None)
                files = self._verified(partial, f"The download from {self.url}")
                partial.replace(target)
        except OSError as error:
            raise OSError(
                f"could not download {self.url} ({type(error).__name__}). Get it another way and "
                f"save it as {target}, or unpack it to {target.with_suffix('')}. "
                "GYM_GRIDPLAN_DATA chooses another folder."
            ) from error
        return files

    def _verified(self, path: Path, described: str) -> Files:
        try:
            files = self._read(path)
        except (zipfile.BadZipFile, gzip.BadGzipFile, zlib.error, EOFError):
            files = []
        digest = hashlib.sha256()
        for _, content in files:
            digest.update(content.replace(b"\r\n", b"\n"))  # as git on Windows checks them out
        if digest.hexdigest() != self.sha256:
            raise LevelError(
                f"{described} is damaged, or is not the published set: its SHA-256 differs. "
                "Download it again; to read other levels, load them by their path."
            )
        return files

    def _read(self, path: Path) -> Files:
        if path.is_dir():
            return [(str(file), file.read_bytes()) for file in sorted(path.glob("[!.]*.txt"))]
        if path.suffix == ".zip":
            with zipfile.ZipFile(path) as archive:
                if archive.testzip():
                    raise zipfile.BadZipFile
                names = sorted(name for name in archive.namelist() if f"/{self.folder}/" in name)
                return [(name, archive.read(name)) for name in names if name.endswith(".txt")]
        content = path.read_bytes()
        return [(path.name, gzip.decompress(content) if path.suffix == ".gz" else content)]
