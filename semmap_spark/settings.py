"""Every setting, typed, with its default. docs/settings.md repeats the descriptions."""

import codecs
import tomllib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated, Any, Literal, cast

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, ValidationError
from pydantic.fields import FieldInfo
from pydantic_core import ErrorDetails

from semmap_spark.errors import SemmapError, find_closest_name

PRESETS = Path(__file__).with_name("presets")
MAX_NOUNS, MAX_VERBS = 50_000, 20_000


def _normalize_encoding(name: str) -> str:
    try:
        "".encode(name)
    except LookupError:
        raise ValueError("this is no encoding; try utf-8, cp932 or euc-jp") from None
    name = codecs.lookup(name).name
    return "cp932" if name == "shift_jis" else name  # what is called Shift_JIS has ① and 髙 too


Encoding = Annotated[str, AfterValidator(_normalize_encoding)]
Column = Annotated[str, BeforeValidator(str)]


def declare[Value](default: Value, description: str, **bounds: float) -> Value:
    """Declare a setting."""
    constraints: dict[str, Any] = bounds
    return cast(Value, Field(default, description=description, **constraints))


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True)


class ReaderOptions(Section):
    format: str | None = declare(None, "The files' format; by default, from name and content")
    encoding: Encoding | None = declare(None, "By default, detected for each file")
    column: Column | None = declare(None, "The text column's name, or its number from 1")


class Rule(ReaderOptions):
    glob: str


class Input(ReaderOptions):
    rules: tuple[Rule, ...] = declare((), "A format, encoding and column for each `glob`")
    exclude: tuple[str, ...] = declare((), "Globs of files or directories to skip")
    skip_unreadable: bool = declare(False, "Count unreadable files instead of stopping")
    drop_near_duplicates: bool = declare(True, "Count only a few sentences of one template")


class Dictionary(Section):
    system: str = declare("core", "`small`, `core`, `full` or the path of a Sudachi dictionary")
    user: tuple[str, ...] = declare((), "Paths of user dictionaries", max_length=14)


class Words(Section):
    min_frequency: int = declare(10, "Uses that a word needs to be looked up", ge=1)
    max_words: int = declare(150_000, "The commonest words are kept", ge=100, le=1_000_000)
    min_count: int = declare(2, "Uses that an unmapped word's collocation needs", ge=1)
    collocations: int = declare(20, "Collocations of each kind for an unmapped word", ge=1, le=200)
    max_pairs: int = declare(6_000_000, "Pairs for mapped nouns and target verbs", ge=1000)
    headwords: str = declare("", "Path of a table of words to merge, split or exclude")


class Nouns(Section):
    enabled: bool = declare(True, "Draw the map")
    count: int = declare(1000, "Nouns to choose without `--nouns`", ge=4, le=MAX_NOUNS)
    choose: Literal["attested", "abstract"] = declare(
        "attested", "Which nouns to choose; or `abstract`"
    )
    min_contexts: int = declare(5, "A noun with fewer distinct contexts is sparse", ge=1)
    min_count: int = declare(1, "Uses that a modifier or other context needs", ge=1)
    max_contexts: int = declare(3000, "Contexts of each kind that a noun keeps", ge=10)
    modifiers: Literal["all", "content"] = declare("all", "Or `content` modifiers alone")
    contexts: bool = declare(True, "Add verbs, modified nouns, conjuncts, clauses and kanji")
    neighbours: int = declare(25_000, "The commonest nouns that get neighbours", ge=0, le=MAX_NOUNS)
    method: Literal["graph", "paper"] = declare("graph", "The embedding and the SOM; or `paper`")
    grid: int = declare(0, "Cells a side; 0 fits the grid to the nouns", ge=0, le=500)
    groups: int = declare(0, "Groups on the map; 0 chooses their number", ge=0)
    seed: int = declare(0, "Seed of the map; a new one draws it afresh", ge=0)
    senses: bool = declare(True, "Find the mapped nouns' senses")
    max_uses: int = declare(10_000_000, "Uses sampled for the nouns' senses, in all", ge=100)
    max_uses_each: int = declare(1000, "Uses sampled for one noun", ge=10, le=100_000)

    @property
    def has_senses(self) -> bool:
        return self.enabled and self.senses


class Verbs(Section):
    enabled: bool = declare(True, "Find senses and synonyms")
    method: Literal["senses", "paper"] = declare("senses", "Of synonyms and senses; or `paper`")
    min_frequency: int = declare(20, "Uses that a target verb or a phrase needs", ge=1)
    min_candidate: int = declare(10, "Uses that a synonym needs", ge=1)
    max_candidates: int = declare(15_000, "Verbs, and again phrases, to draw on", ge=10, le=50_000)
    max_uses: int = declare(100_000_000, "Uses sampled for training, in all", ge=100)
    max_uses_each: int = declare(2000, "Uses sampled for one verb or phrase", ge=10)
    max_contexts: int = declare(50_000_000, "Context counts kept for vectors, in all", ge=1000)
    dimensions: int = declare(100, "Dimensions of word2vec", ge=2, le=1000)
    epochs: int = declare(2, "Epochs of word2vec", ge=1)
    learning_rate: float = declare(0.15, "First learning rate of word2vec", gt=0, le=1)
    subsample: float = declare(1e-4, "Share above which word2vec thins out a token", ge=0, lt=1)
    window: int = declare(5, "Window of word2vec", ge=1)
    workers: int = declare(1, "Threads of word2vec; 0 takes every core; only 1 is repeatable", ge=0)
    synonyms: int = declare(
        36, "Most synonyms listed for a verb (not in the paper's method)", ge=1, le=100
    )
    clustering: Literal["ward", "kmeans"] = declare("ward", "In the paper's method; or `kmeans`")
    restarts: int = declare(5, "Restarts of k-means++", ge=1)
    seed: int = declare(0, "Seed of word2vec, the substitute model and k-means", ge=0)


class Concordance(Section):
    group_by: tuple[str, ...] = declare((), "Metadata fields, or `directory`", max_length=8)
    max_occurrences: int = declare(60_000_000, "Past this, common words are sampled", ge=1000)


class Run(Section):
    keep: int = declare(5, "Published results to keep", ge=1)
    max_shrink: float = declare(0.1, "Share of sentences that the corpus may lose", ge=0, le=1)
    max_drop_rise: float = declare(0.05, "How far the dropped share may rise", ge=0, le=1)
    driver_gb: float = declare(4, "Memory that the driver's Python may use", gt=0)
    checkpoint_blocks: int = declare(128, "Blocks a core parses between checkpoints", ge=1)


class Settings(Section):
    input: Input = Input()
    dictionary: Dictionary = Dictionary()
    words: Words = Words()
    nouns: Nouns = Nouns()
    verbs: Verbs = Verbs()
    concordance: Concordance = Concordance()
    run: Run = Run()


def load_settings(
    presets: Sequence[str] = (), config: Path | None = None, overrides: Sequence[str] = ()
) -> Settings:
    """Merge the defaults, `presets`, the TOML file `config` and each KEY=VALUE; later ones win."""
    known = sorted(path.stem for path in PRESETS.glob("*.toml"))
    if unknown := set(presets) - set(known):
        raise SemmapError(f"There is no preset {min(unknown)!r}; choose {' or '.join(known)}.")
    files = [PRESETS / f"{name}.toml" for name in presets] + ([config] if config else [])
    values: dict[str, Any] = {}
    for layer in [*map(_read_toml, files), *map(_parse_override, overrides)]:
        for section, keys in layer.items():
            both_tables = isinstance(keys, dict) and isinstance(values.get(section), dict)
            values[section] = values[section] | keys if both_tables else keys
    try:
        return Settings.model_validate(values)
    except ValidationError as error:
        raise SemmapError(_describe_error(error.errors()[0])) from None


def iter_fields() -> Iterator[tuple[str, FieldInfo]]:
    """Yield each setting's dotted key and its field."""
    for section, model in Settings():
        for name, field in type(model).model_fields.items():
            yield f"{section}.{name}", field


def _read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(path.read_text("utf-8-sig"))
    except ValueError as error:
        raise SemmapError(f"{path} is not a TOML file in UTF-8: {error}.") from None


def _parse_override(override: str) -> dict[str, Any]:
    key, equals, text = override.partition("=")
    if not equals:
        raise SemmapError(f"Write --set {override} as KEY=VALUE, such as nouns.count=500.")
    try:
        value = tomllib.loads(f"value = {text}")["value"]
    except ValueError:
        value = text  # a bare word
    section, dot, name = key.strip().partition(".")
    return {section: {name: value} if dot else value}


def _describe_error(error: ErrorDetails) -> str:
    key = ".".join(part for part in error["loc"] if isinstance(part, str))
    if error["type"] != "extra_forbidden":
        return f"The setting {key} cannot be {error['input']!r}: {error['msg']}."
    if isinstance(error["input"], dict) and error["input"]:
        key += "." + next(iter(error["input"]))
    names = [name for name, _ in iter_fields()] + [
        f"input.rules.{name}" for name in Rule.model_fields
    ]
    return f"There is no setting {key}; the nearest is {find_closest_name(key, names)}."
