"""The downloader, against a server on this machine."""

import gzip
import hashlib
import http.server
import io
import threading
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest

from gym_gridplan import LevelError, rush_hour, sokoban
from gym_gridplan.datasets import Dataset

TEXT = b"; 0\n#####\n#@$.#\n#####\n\n"


@pytest.fixture
def server(monkeypatch):
    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            self.server.requests += 1
            self.send_response(self.server.status)
            self.send_header("Content-Length", str(len(self.server.body)))
            self.end_headers()
            self.wfile.write(self.server.body[: self.server.cut_at])

        def log_message(self, *_):
            pass

    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name in "000.txt", "001.txt":
            archive.writestr(f"levels-abc/hard/{name}", TEXT)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.body, server.status, server.cut_at, server.requests = buffer.getvalue(), 200, None, 0
        server.url = f"http://127.0.0.1:{server.server_port}/levels"
        dataset = Dataset(server.url, "levels.zip", hashlib.sha256(TEXT * 2).hexdigest(), "hard")
        monkeypatch.setitem(sokoban.GAME.datasets, "mock", dataset)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def test_downloads_once(server):
    assert len(sokoban.load("mock")) == len(sokoban.load("mock")) == 2
    assert server.requests == 1


@pytest.mark.parametrize("fault", [{"cut_at": 100}, {"status": 404}, {"body": b"<html>"}])
def test_a_failed_download_leaves_nothing(server, data_folder, fault):
    healthy = {name: getattr(server, name) for name in fault}
    vars(server).update(fault)
    with pytest.raises((OSError, LevelError), match=r"save it as .*levels\.zip|SHA-256 differs"):
        sokoban.load("mock")
    assert not list(data_folder.iterdir())
    vars(server).update(healthy)
    assert len(sokoban.load("mock")) == 2


def test_several_loads_at_once(server, data_folder):
    with ThreadPoolExecutor(4) as pool:
        assert list(map(len, pool.map(sokoban.load, ["mock"] * 4))) == [2] * 4
    assert sorted(path.name for path in data_folder.iterdir()) == ["cache", "levels.zip"]


def test_a_checkout_serves_offline_if_it_is_whole(server, data_folder):
    folder = data_folder / "levels/hard"
    folder.mkdir(parents=True)
    (folder / "000.txt").write_bytes(TEXT.replace(b"\n", b"\r\n"))
    with pytest.raises(LevelError, match="not the published set"):
        sokoban.load("mock")
    (folder / "001.txt").write_bytes(TEXT)
    assert (len(sokoban.load("mock")), server.requests) == (2, 0)


def test_a_gzipped_database(server, monkeypatch):
    text = b"01 " + b"o" * 12 + b"AA" + b"o" * 22 + b" 5\n"
    server.body = gzip.compress(text)
    dataset = Dataset(server.url, "rush.txt.gz", hashlib.sha256(text).hexdigest())
    monkeypatch.setitem(rush_hour.GAME.datasets, "mock", dataset)
    assert [len(rush_hour.load("mock", slides=n)) for n in (1, 2)] == [1, 0]
