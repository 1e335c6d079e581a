"""The JSON routes. Each one passes its parameters to `Results` or `Editor`."""

from collections.abc import Callable
from typing import Annotated, Literal

from flask import Blueprint, Response, abort, request
from pydantic import Field, validate_call

from semmap_spark.results.concordance import SortOrder
from semmap_spark.results.editing.editor import Editor
from semmap_spark.results.words import Headword
from semmap_spark.review.edits import validate_edits
from semmap_spark.web.current import CurrentResults
from semmap_spark.web.encoding import encode_json

type Limit = Annotated[int, Field(ge=1, le=1000)]


def create_json_response(value: object, status: int = 200) -> Response:
    return Response(encode_json(value), status, mimetype="application/json")


def create_api(location: str) -> Blueprint:
    api, current = Blueprint("api", __name__), CurrentResults(location)

    def route(function: Callable[..., object]) -> None:
        """Serve `get_sense_counts` as GET /sense-counts, and `post_undo` as POST /undo."""
        method, _, name = function.__name__.replace("_", "-").partition("-")
        validated = validate_call(function)

        def answer_request() -> Response:
            arguments = request.get_json() if method == "post" else request.args.to_dict()
            if not isinstance(arguments, dict):
                abort(400, "The request's body must be a JSON object.")
            return create_json_response(validated(**arguments))

        api.add_url_rule(f"/{name}", name, answer_request, methods=[method])

    @route
    def get_status() -> object:
        return {"revision": current.get_results().revision}

    @route
    def get_overview() -> object:
        results = current.get_results()
        revision = results.revision  # before the data, so that it is never newer than they are
        return vars(results.overview()) | {
            "revision": revision,
            "is_writable": Editor(results).is_writable,
            "has_concordance": results.engine.is_available,
        }

    @route
    def get_search(text: str) -> object:
        return current.get_results().search(text)

    @route
    def get_entry(
        word: str,
        kind: Literal["noun", "verb", "word"] = "word",
        subcorpus: str | None = None,
        limit: Limit = 20,
        complete: bool = False,
    ) -> object:
        """A `kind` of noun or verb resolves `word` as those commands do."""
        results = current.get_results()
        if kind == "word":
            rows = results.finder.require_matches(Headword(word))
        else:
            rows = results.finder.require_matches(word, kind == "verb")
        entry = results.entry(Headword(rows[0].word), limit, subcorpus=subcorpus, complete=complete)
        entry.other_matches = [row.word for row in rows[1:]]
        notices = results.list_notices(entry.word)
        return vars(entry) | {"is_rare": not rows[0].looked_up, "notices": notices}

    @route
    def get_concordance(
        word: str,
        collocate: str | None = None,
        relation: str | None = None,
        family: str | None = None,
        as_active: bool = False,
        sense: int | None = None,
        voice: str | None = None,
        spelling: str | None = None,
        subcorpus: str | None = None,
        sort: SortOrder = "source",
        limit: Limit = 50,
        offset: int = 0,
    ) -> object:
        return current.get_results().concordance(
            Headword(word),
            collocate=collocate and Headword(collocate),
            relation=relation,
            family=family,
            as_active=as_active,
            sense=sense,
            voice=voice,
            spelling=spelling,
            subcorpus=subcorpus or (),
            sort=sort,
            limit=limit,
            offset=offset,
        )

    @route
    def get_comparison(first: str, second: str, limit: Limit = 15) -> object:
        results = current.get_results()
        words = [results.finder.require_word(text).word for text in (first, second)]
        return vars(results.compare(first, second, limit)) | {"words": words}

    @route
    def get_subcorpus_comparison(word: str, first: str, second: str, limit: Limit = 15) -> object:
        return current.get_results().compare_subcorpora(Headword(word), first, second, limit)

    @route
    def get_sense_counts(word: str) -> object:
        return current.get_results().sense_counts(Headword(word))

    @route
    def get_keywords(subcorpus: str, reference: str | None = None, limit: Limit = 50) -> object:
        return current.get_results().keywords(subcorpus, reference, limit)

    @route
    def get_versions(word: str | None = None, limit: Limit = 200) -> object:
        return Editor(current.get_results()).list_versions(word)[::-1][:limit]

    @route
    def post_edits(edits: list[object], revision: str) -> object:
        return Editor(current.get_results()).apply(validate_edits(edits), revision)

    @route
    def post_undo(number: int) -> object:
        return Editor(current.get_results()).undo(number)

    return api
