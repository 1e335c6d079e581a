"""S3 input and results, against SeaweedFS on loopback."""

import json
import shutil
import socket
import socketserver
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from pathlib import Path

import pytest
from helpers import create_table, read_counts, read_csv, run_semmap, wait_until
from pyarrow import fs as arrow_fs

from semmap_spark import Results, SemmapError
from semmap_spark.corpus.block_text import decompress_text
from semmap_spark.corpus.inputs import open_input_filesystem
from semmap_spark.corpus.reading import read_sources
from semmap_spark.corpus.serialization import iter_rows
from semmap_spark.errors import StorageError
from semmap_spark.readers.sources import list_sources
from semmap_spark.results import remote
from semmap_spark.schemas.blocks import TEXT_BLOCKS
from semmap_spark.settings import Input
from semmap_spark.storage import object_store
from semmap_spark.storage.object_store import ObjectStore

HOST = "127.0.0.1"
WEED = shutil.which("weed") or shutil.which(Path.home() / ".cache/semmap-spark-tests/bin/weed")
pytestmark = pytest.mark.skipif(not WEED, reason="needs SeaweedFS; see .ci/run")


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """The port of an S3 server with the bucket "data", and a client that can write to it."""
    directory = tmp_path_factory.mktemp("s3")
    services = ("master", "volume", "filer", "s3")
    names = [f"{service}.port{suffix}" for service in services for suffix in ("", ".grpc")]
    with ExitStack() as stack:
        sockets = [stack.enter_context(socket.create_server((HOST, 0))) for _ in names]
        ports = {name: free.getsockname()[1] for name, free in zip(names, sockets, strict=True)}
    credentials = [{"accessKey": "test", "secretKey": "test"}]
    identity = {"name": "test", "credentials": credentials, "actions": ["Admin"]}
    (directory / "s3.json").write_text(json.dumps({"identities": [identity]}))
    options = ports | {"ip": HOST, "ip.bind": HOST, "master.telemetry": "false", "dir": directory}
    options |= {"master.peers": "none", "master.volumeSizeLimitMB": 64, "volume.max": 32}
    options |= {"s3": "true", "s3.config": "s3.json", "s3.port.iceberg": 0}
    options |= {"filer.localSocket": "filer.sock", "s3.localSocket": "s3.sock"}
    command = [WEED, "server", *(f"-{name}={value}" for name, value in options.items())]
    process = subprocess.Popen(command, cwd=directory, stderr=subprocess.DEVNULL)
    endpoint = f"http://{HOST}:{ports['s3.port']}"
    client = arrow_fs.S3FileSystem(
        endpoint_override=endpoint, region="us-east-1", allow_bucket_creation=True
    )

    def create_bucket():
        with suppress(OSError):
            client.create_dir("data")
            put_object(client, "ready", b"x")
            return True

    try:
        wait_until(create_bucket, process)
        yield ports["s3.port"], client
    finally:
        process.kill()
        process.wait()


@pytest.fixture
def client(server, monkeypatch):
    monkeypatch.delenv("AWS_ENDPOINT_URL_S3", raising=False)
    monkeypatch.setenv("AWS_ENDPOINT_URL", f"http://{HOST}:{server[0]}")
    return server[1]


def put_object(client, key, data):
    with client.open_output_stream(f"data/{key}", compression=None) as stream:
        stream.write(data)


def test_workers_read_every_page_of_a_listing(client, spark, tmp_path):
    lines = {
        f"多 数/{n % 3}/{n}.txt": f"{n}匹の猫が鳴く。" for n in range(1010)
    }  # pages hold 1,000
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda key: put_object(client, key, lines[key].encode()), lines))
    sources = list_sources(["s3://data/多 数/"], Input(), open_input_filesystem).sources
    assert [source.file.path for source in sources] == sorted(f"s3://data/{key}" for key in lines)
    matches = list_sources(["s3://data/多 数/*/100?.txt"], Input(), open_input_filesystem).sources
    assert len(matches) == 10 and set(matches) < set(sources)
    read_sources(spark, matches, table := create_table(tmp_path / "text", TEXT_BLOCKS))
    texts = "".join(map(decompress_text, iter_rows(table.iter_batches()))).split()
    assert sorted(texts) == [f"{n}匹の猫が鳴く。" for n in range(1000, 1010)]
    with pytest.raises(SemmapError, match="no file"):
        list_sources(["s3://data/missing"], Input(), open_input_filesystem)


class DroppingProxy(socketserver.BaseRequestHandler):
    """Closes a connection after 100 kB of responses, `server.drop_count` times."""

    def handle(self):
        with socket.create_connection((HOST, self.server.target_port)) as target, suppress(OSError):

            def forward_requests():
                with suppress(OSError):
                    while data := self.request.recv(1 << 16):
                        target.sendall(data)

            threading.Thread(target=forward_requests, daemon=True).start()
            byte_count = 0
            while data := target.recv(1 << 16):
                if (byte_count := byte_count + len(data)) > 100_000 and self.server.drop_count:
                    self.server.drop_count -= 1
                    self.request.shutdown(socket.SHUT_RDWR)
                    return
                self.request.sendall(data)


def test_read_survives_dropped_connections(server, client, monkeypatch):
    put_object(client, "large", data := bytes(range(256)) * 4000)
    monkeypatch.setattr(object_store, "_RETRY_DELAYS_SECONDS", [0])
    with socketserver.ThreadingTCPServer((HOST, 0), DroppingProxy) as proxy:
        proxy.target_port, proxy.drop_count, proxy.daemon_threads = server[0], 4, True
        threading.Thread(target=proxy.serve_forever, daemon=True).start()
        monkeypatch.setenv("AWS_ENDPOINT_URL", f"http://{HOST}:{proxy.server_address[1]}")
        try:
            assert ObjectStore("s3://data").read("s3://data/large") == data
            assert proxy.drop_count == 0
            proxy.drop_count = 1000
            with pytest.raises(StorageError, match="s3://data/large"):
                ObjectStore("s3://data").read("s3://data/large")
        finally:
            proxy.shutdown()


def test_lookups_and_export_use_a_local_cache(client, out, tmp_path, monkeypatch):
    monkeypatch.setattr(remote, "get_cache_directory", lambda: tmp_path / "cache")
    for path in [*out.glob("published/*"), *out.glob("runs/*/*")]:
        put_object(client, f"out/{path.relative_to(out)}", path.read_bytes())
    assert read_counts("s3://data/out") == read_counts(out)
    assert read_counts(f"s3://data/out/runs/{Results(out).folder.name}") == read_counts(out)
    monkeypatch.delattr(ObjectStore, "fetch")
    run_semmap("export", "s3://data/out", "--to", tmp_path / "tables")
    assert len(read_csv(tmp_path / "tables/nouns.csv")) == 60
