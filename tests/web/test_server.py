"""The server's answers and refusals, without a browser."""

import json
import re
import shutil
import socket
import subprocess
from urllib.request import ProxyHandler, build_opener

import pytest
from helpers import BIN, CommandError, run_semmap
from release import RELEASED_OUTPUT

from semmap_spark import Results
from semmap_spark.results.history import History
from semmap_spark.results.overview import read_overview
from semmap_spark.storage.filesystem import LocalFileSystem
from semmap_spark.web.page import STATIC_DIRECTORY
from semmap_spark.web.server import HOST, create_app


@pytest.fixture(scope="module")
def client(grouped_out):
    return create_app(str(grouped_out)).test_client()


def get_json(client, name, **parameters):
    response = client.get(f"/api/{name}", query_string=parameters)
    assert response.status_code == 200, response.json
    return response.json


def test_serve_command_listens_on_loopback_without_java():
    command = [BIN / "semmap", "serve", "--results", RELEASED_OUTPUT, "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, env={"LANG": "C.UTF-8"}) as process:
        try:
            url = re.search(rf"http://{HOST}:\d+/", process.stdout.readline().decode())[0]
            with build_opener(ProxyHandler({})).open(f"{url}api/overview") as response:
                assert len(json.load(response)["verbs"]) == 31
        finally:
            process.terminate()


def test_busy_port_is_reported():
    with socket.create_server((HOST, 0)) as listener, pytest.raises(CommandError, match="--port"):
        run_semmap("serve", "--results", RELEASED_OUTPUT, "--port", listener.getsockname()[1])


@pytest.mark.parametrize(
    ("path", "headers", "status"),
    [
        ("/api/overview", {"Host": "127.0.0.1:8765", "Origin": "http://127.0.0.1:8765"}, 200),
        ("/api/overview", {"Host": "other.example"}, 400),
        ("/", {"Host": "localhost.other.example"}, 400),
        ("/api/overview", {"Origin": "http://localhost:1"}, 403),
        ("/api/overview", {"Origin": "null"}, 403),
        ("/api/overview", {"Sec-Fetch-Site": "cross-site"}, 403),
        ("/", {"Sec-Fetch-Site": "cross-site"}, 200),
        ("/static/app.js", {}, 200),
        ("/static/../page.py", {}, 404),
        ("/static/%2e%2e/page.html", {}, 404),
        ("/results.sqlite", {}, 404),
        ("/api/entry?word=存在しない語", {}, 404),
        ("/api/entry", {}, 400),
        ("/api/entry?word=打ち込む&limit=x", {}, 400),
        ("/api/entry?word=打ち込む&subcorpus=directory=none", {}, 400),
        ("/api/concordance?word=打ち込む&offset=-1", {}, 400),
        ("/api/concordance?word=打ち込む&collocate=釘&family=none", {}, 400),
    ],
)
def test_request_has_expected_status(client, path, headers, status):
    with client.get(path, headers=headers) as response:
        assert response.status_code == status
        assert status == 200 or response.json["error"]


@pytest.mark.parametrize("text", ["うちこむ", "打ち込んだ", "持込む", "する", "キモチ"])
def test_search_matches_the_word_that_a_lookup_opens(client, grouped_out, text):
    with Results(grouped_out) as results:
        expected = [row.word for row in results.finder.list_matches(text)]
    assert [row["word"] for row in get_json(client, "search", text=text)["matches"]] == expected


def test_search_completes_a_prefix_and_splits_a_phrase(client):
    for text in ("ウチ", "うちこみゅ"):
        completions = get_json(client, "search", text=text)["completions"]
        assert "打ち込む" in [row["word"] for row in completions]
    phrase = get_json(client, "search", text="釘を打ち込む")["phrase"]
    assert phrase == {"verb": "打ち込む", "collocate": "釘", "relation": "を"}


@pytest.mark.parametrize("word", ["気持ち", "打ち込む", "犬"])
def test_every_collocate_opens_and_every_count_equals_its_lines(client, word):
    for family, pairs in get_json(client, "entry", word=word, limit=2)["collocations"].items():
        for pair in pairs:
            assert get_json(client, "entry", word=pair["word"], limit=1)["word"] == pair["word"]
            filters = {"collocate": pair["word"], "relation": pair["relation"], "family": family}
            assert get_json(client, "concordance", word=word, **filters)["count"] == pair["count"]


def test_sense_counts_equal_the_concordance_lines(client):
    rows = get_json(client, "sense-counts", word="打ち込む")
    assert {row["field"] for row in rows} == {"directory", "date"}
    for row in rows[:3]:
        filters = {"sense": row["sense"], "subcorpus": f"{row['field']}={row['value']}"}
        assert get_json(client, "concordance", word="打ち込む", **filters)["count"] == row["count"]


def test_overview_does_not_count_asides_as_sentences():
    with Results(RELEASED_OUTPUT) as results:
        dropped = {"bracketed aside": {"count": 7}, "no kana": {"count": 2}}
        results.record["corpus"] |= {"repeats": 1, "dropped": dropped}
        overview = read_overview(results.stored)
    assert overview.dropped_sentences == {"repeated": 1, "no kana": 2}
    assert overview.dropped_fragments == {"bracketed aside": 7}


def test_every_message_has_a_japanese_translation():
    sources = {path: path.read_text("utf-8") for path in STATIC_DIRECTORY.rglob("*.js")}
    locales = "".join(text for path, text in sources.items() if path.parent.name == "locales")
    messages = set(re.findall(r'\bt\(\s*("[^"]+")', "".join(sources.values())))
    assert len(messages) > 100
    assert [message for message in messages if f"{message}:" not in locales] == []


def test_new_run_is_served_and_refuses_edits_of_the_old_one(output_copy, grouped_out):
    client = create_app(str(output_copy)).test_client()
    revision = get_json(client, "status")["revision"]
    with Results(grouped_out) as other:
        history = History(LocalFileSystem(), str(output_copy))
        shutil.copytree(other.folder, history.get_directory(other.record["run"]))
        history.mark_current(other.record["run"])
    overview = get_json(client, "overview")
    assert overview["record"]["run"] == other.record["run"]
    edits = [{"action": "name_sense", "word": "打ち込む", "sense": 1, "name": "叩く"}]
    for sent, status in ((revision, 409), (overview["revision"], 200)):
        response = client.post("/api/edits", json={"edits": edits, "revision": sent})
        assert response.status_code == status


@pytest.mark.parametrize(
    ("options", "status"),
    [
        ({"json": {"number": 1}, "headers": {"Origin": "http://other.example"}}, 403),
        ({"data": {"number": 1}}, 415),
        ({"json": [1]}, 400),
        ({"json": {"number": "x"}}, 400),
    ],
)
def test_foreign_or_malformed_change_is_refused(client, options, status):
    assert client.post("/api/undo", **options).status_code == status


def test_copy_of_a_run_is_browsed_but_not_edited(results, tmp_path):
    client = create_app(str(shutil.copytree(results.folder, tmp_path / "run"))).test_client()
    assert not get_json(client, "overview")["is_writable"]
    assert get_json(client, "entry", word="打ち込む")["senses"]
    assert "read-only" in client.post("/api/undo", json={"number": 1}).json["error"]


def test_sense_argument_count_equals_its_lines_with_passives(client):
    for sense in get_json(client, "entry", word="打ち込む")["senses"]:
        for pair in sense["arguments"][:4]:
            filters = {"collocate": pair["word"], "relation": pair["relation"], "as_active": True}
            page = get_json(
                client, "concordance", word="打ち込む", sense=sense["number"], **filters
            )
            assert page["count"] == pair["count"]
