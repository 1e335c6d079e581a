import json

import pytest
from helpers import ROOT

from semmap_spark.cli.runs import read_settings
from semmap_spark.errors import SemmapError
from semmap_spark.settings import iter_fields, load_settings


def test_later_layers_win(tmp_path):
    (config := tmp_path / "a.toml").write_bytes(
        b"\xef\xbb\xbf[nouns]\r\ncount = 70\r\nseed = 1\r\n"
    )
    nouns = load_settings(["paper"], config, ["nouns.seed=2", "nouns.modifiers=all"]).nouns
    assert (nouns.method, nouns.count, nouns.seed, nouns.modifiers) == ("paper", 70, 2, "all")


@pytest.mark.parametrize(
    ("override", "message"),
    [
        ("nouns.cuont=5", "nearest is nouns.count"),
        ("verb.epochs=5", "nearest is verbs.epochs"),
        ("nouns.count=many", "nouns.count cannot be 'many'"),
        ("input.encoding=klingon", "no encoding"),
        ("nouns.count", "KEY=VALUE"),
    ],
)
def test_invalid_setting_is_named(override, message):
    with pytest.raises(SemmapError, match=message):
        load_settings(overrides=[override])


def test_example_settings_load():
    assert load_settings(config=ROOT / "conf/example.toml").input.rules[0].format == "aozora"


def test_exclude_option_adds_to_the_configured_globs():
    settings = read_settings(None, ROOT / "conf/example.toml", None, exclude=["old/*"])
    assert settings.input.exclude == ("*.log", "old/*")


def test_manual_lists_every_setting_with_its_default():
    page = (ROOT / "docs/settings.md").read_text("utf-8")
    for name, field in iter_fields():
        default = "" if field.default is None else f"`{json.dumps(field.default)}`"
        assert f"| `{name}` | {default} | {field.description} |" in page
