"""Commands that keep terms and sentences out of the examples."""

from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument

from semmap_spark.cli.history import open_history
from semmap_spark.cli.options import OutputArgument

if TYPE_CHECKING:
    from semmap_spark.review.rejections import RejectedTexts

app = typer.Typer(help="Keep terms and sentences out of the examples.", no_args_is_help=True)

Texts = Annotated[list[str], Argument(metavar="TEXT...", help="A term, or a whole sentence.")]


def _open_rejections(location: str) -> RejectedTexts:
    from semmap_spark.review.rejections import RejectedTexts

    fs, _ = open_history(location)
    return RejectedTexts(fs, fs.resolve(location))


@app.command("reject")
def reject_texts(location: OutputArgument, texts: Texts) -> None:
    """From the next run on, choose no example that contains one of these texts."""
    for text in texts:
        _open_rejections(location).add_text(text)


@app.command("restore")
def restore_texts(location: OutputArgument, texts: Texts) -> None:
    """Undo `reject`."""
    for text in texts:
        _open_rejections(location).remove_text(text)


@app.command("rejected")
def list_rejected(location: OutputArgument) -> None:
    """The rejected texts, one a line."""
    for text in _open_rejections(location).list_texts():
        print(text)
