"""The HTML shell of the front end. It links to the files of static/, or embeds them."""

from base64 import b64encode
from collections.abc import Callable, Iterable, Iterator
from hashlib import sha256
from pathlib import Path

from jinja2 import Environment, FileSystemLoader

STATIC_DIRECTORY = Path(__file__).with_name("static")
MEDIA_TYPES = {".js": "text/javascript", ".css": "text/css"}
_STYLESHEETS = "base.css", "views.css", "entries.css", "media.css"  # in cascade order
_POLICY = (
    "default-src 'none'; script-src {origin} 'nonce-{nonce}'; style-src {origin}; "
    "connect-src {origin}; img-src data:; base-uri 'none'; form-action 'none'; "
    "require-trusted-types-for 'script'"
)


def render_served_page(nonce: str) -> str:
    """Return a page that loads its files and its data from the server."""
    return "".join(_render_page(lambda name: f"/static/{name}", "'self'", nonce, ()))


def render_snapshot(blocks: Iterable[tuple[str, bytes]]) -> Iterator[str]:
    """Yield a self-contained page. static/sources/snapshot.js reads the `blocks` by name."""
    encoded = ((name, b64encode(data).decode()) for name, data in blocks)
    nonce = sha256(_encode_data_url("app.js").encode()).hexdigest()[:32]  # reproducible
    return _render_page(_encode_data_url, "data:", nonce, encoded)


def _render_page(
    get_url: Callable[[str], str], origin: str, nonce: str, blocks: Iterable[tuple[str, str]]
) -> Iterator[str]:
    modules = (path.relative_to(STATIC_DIRECTORY) for path in STATIC_DIRECTORY.rglob("*.js"))
    environment = Environment(loader=FileSystemLoader(STATIC_DIRECTORY.parent), autoescape=True)
    return environment.get_template("page.html").generate(
        policy=_POLICY.format(origin=origin, nonce=nonce),
        nonce=nonce,
        stylesheets=[get_url(f"styles/{name}") for name in _STYLESHEETS],
        imports={f"semmap/{name}": get_url(name) for name in sorted(map(Path.as_posix, modules))},
        blocks=blocks,
    )


def _encode_data_url(name: str) -> str:
    path = STATIC_DIRECTORY / name
    content = b64encode(path.read_bytes()).decode()
    return f"data:{MEDIA_TYPES[path.suffix]};charset=utf-8;base64,{content}"
