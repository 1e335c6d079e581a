"""The command that serves the workbench."""

from typing import Annotated

import typer

from semmap_spark.cli.options import ResultsOption

app = typer.Typer()


@app.command("serve")
def serve_workbench(
    location: ResultsOption,
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes a free one.")] = 8765,
) -> None:
    """Browse and edit the results in a web browser on this machine."""
    from semmap_spark.web.server import run_server

    run_server(location, port, lambda url: print(f"The workbench is at {url}", flush=True))
