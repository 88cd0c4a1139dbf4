"""The form of every `--help`: examples first, then the options or commands by task."""

import inspect
import re
from collections.abc import Iterable, Mapping
from typing import Any

import typer
from typer.core import TyperCommand, TyperGroup

from dejatext.errors import InputError

_OWN = "Options"
# An option stands under the same heading in every command. One that is not listed is `_OWN`.
_OPTIONS = {
    _OWN: "",
    "What to compare with": "against in against-only where template sources-only",
    "Sources online": "cited web web-budget no-web-cache",
    "What is found and counted": "min-words words-only style author count-own-work "
    "ignore-shared-by threshold measure ngram keep passages min-score method model embedding",
    "Reading files": "group-by encoding text-column against-column id-column item-column "
    "date-field ocr ocr-language",
    "Results": "output json csv pairs dropped cuts clusters pan plot plots each fail-above",
    "Review and privacy": "review only anonymise key",
    "General": "workers cluster scratch help",
}
_COMMANDS = {
    "Check essays, theses and manuscripts": "serve check index style text services",
    "Study and clean collections": "quotes dedup comments crosslang wikipedia",
    "Phrases and queries": "phrases segment segment-score",
    "Build and measure detectors": "align score corpus fingerprint",
    "Commands": "",
}
_FEW = 6  # options need no headings


class Command(TyperCommand):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        """Only the last column would be read, and the others would seem to have been."""
        is_single = any("--text-column" in each.opts and not each.multiple for each in self.params)
        if is_single and sum(each.partition("=")[0] == "--text-column" for each in args) > 1:
            raise InputError("Only check and text take --text-column more than once. Name one.")
        return super().parse_args(ctx, args)

    def collect_usage_pieces(self, ctx: Any) -> list[str]:
        """Typer would write PATH... as {PATH...}..."""
        pieces = super().collect_usage_pieces(ctx)
        return [re.sub(r"[{}]|(?<=\.\.\.[]}])\.\.\.", "", each) for each in pieces]

    def format_help_text(self, ctx: Any, formatter: Any) -> None:
        _write_text(self.help or "", formatter)

    def format_options(self, ctx: Any, formatter: Any) -> None:
        described = ((each, each.get_help_record(ctx)) for each in self.get_params(ctx))
        rows = [(each, row) for each, row in described if row]
        arguments = [row for each, row in rows if each.param_type_name == "argument"]
        options = {
            max(each.opts, key=len).lstrip("-"): row
            for each, row in rows
            if each.param_type_name == "option"
        }
        # The usual form puts the Python type after an argument's name.
        _write_rows(
            "Arguments", [(name.partition(" <")[0], text) for name, text in arguments], formatter
        )
        _write_groups(options, _OPTIONS if len(options) > _FEW else {_OWN: ""}, _OWN, formatter)


class Group(TyperGroup):
    def format_help_text(self, ctx: Any, formatter: Any) -> None:
        _write_text(self.help or "", formatter)

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        rows = {name: (name, each.get_short_help_str(200)) for name, each in self.commands.items()}
        _write_groups(rows, {"Commands": ""} if ctx.parent else _COMMANDS, "Commands", formatter)


def apply_form(app: typer.Typer) -> None:
    """To all of its commands that have no class of their own."""
    for command in app.registered_commands:
        command.cls = Command if command.cls in (None, TyperCommand) else command.cls
    for group in app.registered_groups:
        if group.typer_instance:
            group.cls = Group
            apply_form(group.typer_instance)


def _write_text(text: str, formatter: Any) -> None:
    summary, *rest = inspect.cleandoc(text).split("\n\n")
    for paragraph in summary, *sorted(rest, key=lambda each: "Examples:" not in each):
        formatter.write_paragraph()
        with formatter.indentation():
            formatter.write_text(paragraph)


def _write_groups(
    rows: Mapping[str, tuple[str, str]], groups: Mapping[str, str], rest: str, formatter: Any
) -> None:
    listed = " ".join(groups.values()).split()
    for heading, names in groups.items():
        own = [name for name in rows if name not in listed] if heading == rest else names.split()
        _write_rows(heading, (rows[name] for name in own if name in rows), formatter)


def _write_rows(heading: str, rows: Iterable[tuple[str, str]], formatter: Any) -> None:
    if listed := list(rows):
        with formatter.section(heading):
            formatter.write_dl(listed)
