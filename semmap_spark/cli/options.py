"""Options that several commands share, and the check for repeated options."""

from collections import Counter
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option
from typer.core import TyperGroup, TyperOption

from semmap_spark.errors import SemmapError

if TYPE_CHECKING:
    from typer._click import Command, Context

OutputArgument = Annotated[str, Argument(metavar="DIR", help="The --out of a run.")]
ResultsOption = Annotated[str, Option("--results", metavar="DIR", help="The --out of a run.")]
RunOption = Annotated[str | None, Option("--run", metavar="ID", help="An earlier run.")]
JsonOption = Annotated[bool, Option("--json", help="Print JSON.")]
RelationOption = Annotated[str | None, Option(metavar="NAME", help="Such as を, の or 副詞.")]
SubcorporaOption = Annotated[
    list[str] | None, Option("--subcorpus", metavar="FIELD=VALUE", help="From --group-by.")
]


class StrictGroup(TyperGroup):
    """A root group that refuses a single-valued option given twice, in any subcommand."""

    def resolve_command(
        self, ctx: Context, args: list[str]
    ) -> tuple[str | None, Command | None, list[str]]:
        resolved = super().resolve_command(ctx, args)
        _, command, arguments = resolved
        while isinstance(command, TyperGroup) and arguments:
            command, arguments = command.get_command(ctx, arguments[0]), arguments[1:]
        if command is not None:
            # The command's own parse reports every other mistake, with its usage line.
            context = command.context_class(command, parent=ctx, resilient_parsing=True)
            *_, parameters = command.make_parser(context).parse_args(list(arguments))
            for option, count in Counter(parameters).items():
                is_single_valued = isinstance(option, TyperOption) and not (
                    option.multiple or option.is_flag or option.count
                )
                if is_single_valued and count > 1:
                    raise SemmapError(f"{option.opts[0]} is given {count} times; give it once.")
        return resolved
