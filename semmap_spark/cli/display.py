"""Entries as tables in a terminal."""

from collections.abc import Iterable, Mapping, Sequence
from functools import singledispatch

from rich import box
from rich.console import Console, RenderableType
from rich.table import Table
from rich.text import Text

from semmap_spark.cli.console import CONTROL_CHARACTERS
from semmap_spark.results.entries import (
    Comparison,
    Example,
    Noun,
    NounSense,
    Place,
    RelatedNoun,
    Sense,
    SubcorpusComparison,
    Synonym,
    Verb,
    Word,
)
from semmap_spark.schemas.relations import LABELS

_EXAMPLE_COUNT = 3


def _create_console() -> Console:
    console = Console(markup=False, emoji=False, highlight=False)
    console.width = console.width if console.is_terminal else 160
    return console


def _format_text(text: object, style: str = "") -> Text:
    return Text(CONTROL_CHARACTERS.sub(" ", str(text)), style)


def show_table(title: str, columns: Iterable[str], rows: Iterable[Iterable[object]]) -> None:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False)
    for column in columns:
        table.add_column(_format_text(column), overflow="fold")
    for row in rows:
        table.add_row(*(cell if isinstance(cell, Text) else _format_text(cell) for cell in row))
    if table.row_count:
        _create_console().print("", _format_text(title, "bold"), table, sep="\n")


def _format_example(example: Example | None) -> Text:
    if example is None:
        return Text()
    text = _format_text(example.text)
    for start, end in example.marks:
        text.stylize("bold underline", start, end)
    return text + _format_text(f" [{example.source}]", "dim")


def _show_heading(entry: Word, *attributes: str) -> None:
    normalised = f"normalised {entry.word}" if entry.word != entry.spelling else ""
    details = ", ".join(
        filter(None, (entry.kind, f"{entry.count:,} uses", normalised, *attributes))
    )
    _create_console().print(_format_text(entry.spelling, "bold") + _format_text(f"  {details}"))
    forms = "、".join(f"{form.spelling}（{form.reading}）{form.count:,}" for form in entry.forms)
    for label, text in (("Forms", forms), ("Also matches", "、".join(entry.other_matches))):
        if text:
            _create_console().print(_format_text(f"{label}  ", "dim") + _format_text(text))


def _show_collocations(entry: Word) -> None:
    frequencies = ((f"{f.field}={f.value}", f.count, f.per_million) for f in entry.subcorpora)
    show_table("Sub-corpora", ("", "Count", "Per million"), frequencies)
    for family, collocations in entry.collocations.items():
        rows = (
            (c.phrase, c.count, f"{c.log_dice:.1f}", c.note, _format_example(c.example))
            for c in collocations
        )
        show_table(family[0].upper() + family[1:], ("", "Count", "logDice", "", "Example"), rows)


def _show_related_nouns(title: str, nouns: Sequence[RelatedNoun]) -> None:
    rows = (
        (
            n.spelling,
            f"{n.score:.2f}",
            n.count or "",
            "、".join(n.patterns or n.shared),
            _format_example(n.example),
        )
        for n in nouns
    )
    show_table(title, ("", "Score", "Count", "Evidence", "Example"), rows)


@singledispatch
def show_entry(entry: object) -> None:
    """Print a `Noun`, `Verb` or `Comparison`."""
    raise TypeError(type(entry))


def _format_place(place: Place) -> str:
    groups = " and ".join(map(str, [place.group, *place.other_groups]))
    names = " › ".join(dict.fromkeys(filter(None, [place.group_name, place.subgroup_name])))
    membership = f"group {groups} ({names})" if place.group else "sparse"
    return f"row {place.row}, column {place.column}, {membership}"


@show_entry.register
def _show_noun(entry: Noun) -> None:
    if entry.place:
        _show_heading(entry, _format_place(entry.place))
    elif entry.estimated_place:
        _show_heading(entry, f"not on the map; would lie at {_format_place(entry.estimated_place)}")
    else:
        _show_heading(entry, "not on the map")
    for sense in entry.senses:
        _show_sense(sense)
    rows = ((n.spelling, f"{n.score:.2f}", "、".join(n.shared)) for n in entry.neighbours)
    show_table("Nearest nouns", ("", "Similarity", "Shared modifiers"), rows)
    _show_related_nouns("Broader nouns", entry.broader)
    _show_related_nouns("Narrower nouns", entry.narrower)
    _show_collocations(entry)


def _format_share(share: float | None) -> str:
    return "" if share is None else f"{share:.0%}"


def _format_synonyms(synonyms: Sequence[Synonym]) -> RenderableType:
    """Return a line for each synonym, or one line if they have no confidence."""
    if all(synonym.confidence is None for synonym in synonyms):
        return _format_text("、".join(synonym.spelling for synonym in synonyms))
    grid = Table.grid(padding=(0, 2))
    for synonym in synonyms:
        grid.add_row(
            _format_text(synonym.spelling),
            _format_text(_format_share(synonym.confidence).rjust(4)),
            _format_text("、".join(synonym.evidence), "dim"),
        )
    return grid


def _list_map_rows(sense: NounSense) -> list[tuple[str, Text]]:
    """Return nothing for a whole noun, whose place and neighbours its entry shows."""
    if not (sense.neighbours and (place := sense.place)):
        return []
    neighbours = "、".join(noun.spelling for noun in sense.neighbours)
    return [("Place", _format_text(_format_place(place))), ("Nearest", _format_text(neighbours))]


def _show_sense(sense: Sense) -> None:
    is_noun = isinstance(sense, NounSense)
    arguments = "、".join(f"{item.phrase} {item.count}" for item in sense.arguments)
    rows = [
        *(("Frame", _format_text(f"{f.pattern} {f.share:.0%}")) for f in sense.frames),
        *(_list_map_rows(sense) if isinstance(sense, NounSense) else ()),
        ("Collocations" if is_noun else "Arguments", _format_text(arguments)),
        ("Synonyms", _format_synonyms(sense.synonyms)),
        ("Antonyms", _format_synonyms(sense.antonyms)),
        *(("Example", _format_example(example)) for example in sense.examples[:_EXAMPLE_COUNT]),
    ]
    grid = Table.grid(padding=(0, 2))
    grid.add_column(style="dim", no_wrap=True)
    grid.add_column(overflow="fold")
    for name, cell in rows:
        if cell:
            grid.add_row(name, cell)
    share = f" ({sense.share:.0%})" if sense.share is not None else ""
    title = _format_text(f"Sense {sense.number}{share} {sense.name or sense.gloss or ''}", "bold")
    details = "  ".join(filter(None, (sense.name and sense.gloss, sense.label, sense.id)))
    _create_console().print("", title + _format_text(f"  {details}", "dim"), grid, sep="\n")


def _show_profile(profile: Mapping[str, int]) -> None:
    total = profile.get("total") or 1
    groups: dict[str, list[str]] = {"Forms": [], "Cases": []}
    for feature, count in profile.items():
        text = f"{feature} {count:,}" + (f" ({count / total:.0%})" if feature != "total" else "")
        groups["Cases" if feature in LABELS else "Forms"].append(text)
    rows = ((name, ", ".join(texts)) for name, texts in groups.items() if texts)
    show_table("Profile", ("", "Occurrences"), rows)


@show_entry.register
def _show_verb(entry: Verb) -> None:
    parts = f"{entry.v1} + {entry.v2}" if entry.v1 else ""
    is_empty = not entry.senses and not entry.synonym_of
    _show_heading(entry, entry.reading, parts, "no senses, since it was no target" * is_empty)
    for sense in entry.senses:
        _show_sense(sense)
    rows = (
        (r.spelling, f"{r.sense} {r.name or r.gloss or ''}", r.rank, _format_share(r.confidence))
        for r in entry.synonym_of
    )
    show_table("Synonym of", ("Verb", "Sense", "Rank", "Confidence"), rows)
    _show_profile(entry.profile)
    _show_collocations(entry)


@show_entry.register
def _show_comparison(comparison: Comparison) -> None:
    first, second = comparison.first, comparison.second
    for title, contrasts in (
        ("Shared", comparison.shared),
        (f"Only with {first}", comparison.first_only),
        (f"Only with {second}", comparison.second_only),
    ):
        rows = (
            (
                c.phrase,
                c.family,
                *(
                    f"{n} ({d:.1f})" if d is not None else ""
                    for n, d in zip(c.counts, c.log_dice, strict=True)
                ),
            )
            for c in contrasts
        )
        show_table(f"{title}: count (logDice)", ("", "", first, second), rows)


@show_entry.register
def _show_subcorpora(comparison: SubcorpusComparison) -> None:
    rows = [
        ("Count", *comparison.counts),
        ("Per million", *comparison.per_million),
        *(
            (f"Sense {s.sense} {s.gloss or ''}", *map(_format_share, s.shares))
            for s in comparison.senses
        ),
    ]
    show_table("Frequency", ("", comparison.first, comparison.second), rows)
    _show_comparison(comparison)
