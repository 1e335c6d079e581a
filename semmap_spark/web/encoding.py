"""JSON for the front end."""

import orjson


def encode_json(value: object) -> bytes:
    """Encode dataclasses and named tuples as objects."""
    return orjson.dumps(value, default=lambda row: row._asdict())
