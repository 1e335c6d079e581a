"""The HTTP server. It answers only the page that it serves, on loopback."""

import os
import socket
from collections.abc import Callable
from secrets import token_hex

import waitress
from flask import Flask, Response, abort, request, send_from_directory
from pydantic import ValidationError
from werkzeug.exceptions import HTTPException

from semmap_spark.errors import EditConflictError, SemmapError, UnknownWord
from semmap_spark.web.api import create_api, create_json_response
from semmap_spark.web.page import MEDIA_TYPES, STATIC_DIRECTORY, render_served_page

HOST = "127.0.0.1"
_MAX_REQUEST_BYTES = 2**20
_THREAD_COUNT = 8
_STATUS_CODES: dict[type[Exception], int] = {UnknownWord: 404, EditConflictError: 409}
_HEADERS = {
    "Cache-Control": "no-cache",
    "Content-Security-Policy": "frame-ancestors 'none'",  # the page's meta element has the rest
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def create_app(location: str) -> Flask:
    """Return the application over the output directory or run directory `location`."""
    app = Flask(__name__, static_folder=None)
    app.config.update(TRUSTED_HOSTS=[HOST, "localhost"], MAX_CONTENT_LENGTH=_MAX_REQUEST_BYTES)
    app.before_request(_check_origin)
    app.after_request(_add_headers)
    for error_type in (SemmapError, ValidationError, HTTPException):
        app.register_error_handler(error_type, _describe_error)
    app.add_url_rule("/", "page", lambda: render_served_page(token_hex(16)))
    app.add_url_rule("/static/<path:name>", view_func=_send_static_file)
    app.register_blueprint(create_api(location), url_prefix="/api")
    return app


def run_server(location: str, port: int, on_ready: Callable[[str], None]) -> None:
    """Serve until interrupted, on a free port if `port` is 0. `on_ready` gets the URL."""
    app = create_app(location)
    try:
        listener = socket.create_server((HOST, port))
    except OSError as error:
        raise SemmapError(
            f"Cannot listen on port {port} ({os.strerror(error.errno or 0)}); "
            "choose another with --port."
        ) from None
    with listener:
        on_ready(f"http://{HOST}:{listener.getsockname()[1]}/")
        waitress.serve(app, sockets=[listener], threads=_THREAD_COUNT)


def _check_origin() -> None:
    """Refuse the requests of other sites' pages. They may only link to the page itself."""
    own_origin = request.host_url.rstrip("/")  # raises for a Host outside TRUSTED_HOSTS
    origin = request.headers.get("Origin", own_origin)
    is_foreign = request.headers.get("Sec-Fetch-Site") in ("cross-site", "same-site")
    if origin != own_origin or (is_foreign and request.path != "/"):
        abort(403, f"Requests must come from a page of {own_origin}.")


def _add_headers(response: Response) -> Response:
    response.headers.update(_HEADERS)
    return response


def _send_static_file(name: str) -> Response:
    """The media type is explicit, since a system's table can be wrong for JavaScript."""
    media_type = MEDIA_TYPES.get("." + name.rpartition(".")[2])
    return send_from_directory(STATIC_DIRECTORY, name, mimetype=media_type)


def _describe_error(error: Exception) -> Response:
    match error:
        case HTTPException(code=int(status)):
            message = str(error.description)
        case ValidationError():
            first = error.errors()[0]
            status, message = 400, f"{'.'.join(map(str, first['loc']))}: {first['msg']}."
        case _:
            status, message = _STATUS_CODES.get(type(error), 400), str(error)
    return create_json_response({"error": message}, status)
