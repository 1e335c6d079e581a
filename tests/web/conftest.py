import shutil
from threading import Thread

import pytest
from playwright.sync_api import expect, sync_playwright
from werkzeug.serving import make_server

from semmap_spark.web.server import HOST, create_app

expect.set_options(timeout=20_000)


@pytest.fixture(scope="package")
def browser():
    executable = shutil.which("chromium") or shutil.which("chromium-browser")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=executable)


@pytest.fixture(scope="package")
def serve():
    """A function that serves an output directory, once, and returns its URL."""
    servers = {}

    def start_server(directory):
        if directory not in servers:
            servers[directory] = make_server(HOST, 0, create_app(str(directory)), threaded=True)
            Thread(target=servers[directory].serve_forever, args=(0.05,), daemon=True).start()
        return f"http://{HOST}:{servers[directory].port}/"

    yield start_server
    for server in servers.values():
        server.shutdown()


@pytest.fixture
def open_page(browser):
    """A function that opens a tab. Script errors and requests to other hosts fail the test."""
    contexts, errors = [], []
    local_prefixes = "file:", "data:", f"http://{HOST}:"

    def open_url(url, **options):
        contexts.append(browser.new_context(**{"locale": "en-GB"} | options))
        page = contexts[-1].new_page()
        page.on("pageerror", errors.append)
        page.on("console", lambda line: "Security Policy" in line.text and errors.append(line.text))
        page.on("request", lambda r: r.url.startswith(local_prefixes) or errors.append(r.url))
        page.goto(url)
        page.wait_for_selector("article h1")
        return page

    yield open_url
    for context in contexts:
        context.close()
    assert not errors


@pytest.fixture
def snapshot_url(results):
    return (results.folder / "report.html").as_uri()


@pytest.fixture
def server_url(serve, out):
    return serve(out)


@pytest.fixture(params=["snapshot_url", "server_url"])
def either_url(request):
    return request.getfixturevalue(request.param)
