"""The command line: a thin face on the public functions. Each command is a module here."""

import io
import signal
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import Annotated, Any

import typer

from minehazard import __version__
from minehazard.errors import InputError
from minehazard.i18n import LANGUAGES, N_, _, language

COMMANDS = {
    "hazards": N_("Show the hazards, with their indicators, units, grades and sources."),
    "template": N_("Write a workbook to fill in."),
    "assess": N_("Grade every row of a table."),
    "check": N_("Find what is wrong with a table of graded cases."),
    "train": N_("Learn a model from graded cases, and measure how far to trust it."),
    "compare": N_("Score methods and simple rules on the same unseen cases."),
    "select": N_("Find which indicators are worth measuring."),
    "study": N_("Rerun a hazard's paper on a table, step by step."),
    "forecast": N_("Forecast the next shift's seismic hazard from a monitoring record."),
    "info": N_("Describe a saved model."),
    "serve": N_("Open the workbench in a browser. It runs on this computer alone."),
}
FAILED = 2


def main(arguments: Sequence[str] | None = None) -> None:
    """Exit with 0 when done, 1 when some rows could not be graded, and 2 when nothing was done."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    # As an exception, a request to stop lets unfinished files be removed.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    code, rest = _take_language(sys.argv[1:] if arguments is None else arguments)
    with language(code if code in LANGUAGES else None):
        try:
            if code is not None and code not in LANGUAGES:
                raise InputError(_("--lang must be en or zh."))
            _application(rest[0] if rest else "")(rest, prog_name="minehazard")
        except InputError as error:
            from minehazard.reporting.layout import printable

            print(printable(_("Error: {message}", message=error)), file=sys.stderr)
            sys.exit(FAILED)
        except SystemExit as stop:
            if stop.code == 128 + signal.SIGINT:
                print(_("Stopped. No half-written file was left."), file=sys.stderr)
            raise


def _take_language(arguments: Sequence[str]) -> tuple[str | None, list[str]]:
    """--lang may stand anywhere, and is needed before the help is built."""
    code, rest, remaining = None, [], iter(arguments)
    for argument in remaining:
        flag, equals, value = argument.partition("=")
        if flag == "--lang":
            code = (value if equals else next(remaining, "")).lower()
        else:
            rest.append(argument)
    return code, rest


def _show_version(wanted: bool) -> None:
    if wanted:
        print("minehazard", __version__)
        raise typer.Exit


def _top(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help=N_("Show the version."))
    ] = False,
) -> None:
    pass


def _application(chosen: str) -> Any:
    """The commands, translated. To start fast, only the `chosen` one if there is one."""
    footer = _("Add --lang en or --lang zh to any command to choose its language.")
    app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)
    app.callback(help=_("Grade mine hazards from a spreadsheet."), epilog=footer)(_top)
    for name in [chosen] if chosen in COMMANDS else COMMANDS:
        command = import_module(f"{__name__}.{name}").command
        app.command(name, help=_(COMMANDS[name]), epilog=footer)(command)
    group: Any = typer.main.get_command(app)
    for command in [group, *group.commands.values()]:
        for parameter in command.params:
            parameter.help = _(parameter.help or "")
            if isinstance(parameter.rich_help_panel, str):
                parameter.rich_help_panel = _(parameter.rich_help_panel)
    return group
