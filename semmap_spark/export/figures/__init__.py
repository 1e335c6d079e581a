"""The map and a verb's PCA as figures for print."""

from pathlib import Path

from semmap_spark.export.figures.noun_map import draw_map
from semmap_spark.export.figures.page import FORMATS, FigureStyle, save_figure
from semmap_spark.export.figures.verb_plot import draw_verb
from semmap_spark.results.lookup import Results

__all__ = ["FORMATS", "FigureStyle", "draw_map", "draw_verb", "save_figure", "write_figures"]
_PUBLISHED_FORMATS = "svg", "png"  # embedding the font in a PDF is slow


def write_figures(results: Results, directory: Path) -> None:
    """Write the map, and the plot of the commonest verb that has several senses."""
    noun_map, style = results.map(), FigureStyle()
    figures = {"map": draw_map(noun_map, style)} if noun_map.nouns else {}
    for verb in results.database.select_column(
        "SELECT verb FROM synonyms JOIN words ON word = verb "
        "WHERE relation = 'synonym' AND x IS NOT NULL "
        "GROUP BY verb ORDER BY count(DISTINCT sense) > 1 DESC, count DESC LIMIT 1",
        str,
    ):
        figures["verb"] = draw_verb(results.verb(verb), style)
    for name, figure in figures.items():
        for suffix in _PUBLISHED_FORMATS:
            save_figure(figure, directory / f"{name}.{suffix}")
