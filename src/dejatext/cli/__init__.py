"""The `dejatext` command. It parses, calls the library and shows; heavy imports wait for use."""

import gc
import inspect
import io
import sys
import traceback
from typing import Annotated, Any

import typer

import dejatext
from dejatext.cli.align import align
from dejatext.cli.check import check
from dejatext.cli.comments import comments
from dejatext.cli.console import ProgressLines, abandon, tell, write_summary
from dejatext.cli.corpus import corpus
from dejatext.cli.crosslang import crosslang
from dejatext.cli.dedup import dedup
from dejatext.cli.fingerprint import fingerprint
from dejatext.cli.help import Group, apply_form
from dejatext.cli.index import index
from dejatext.cli.phrases import phrases
from dejatext.cli.quotes import QuotesCommand, quotes
from dejatext.cli.score import score
from dejatext.cli.segment import segment, segment_score
from dejatext.cli.serve import serve
from dejatext.cli.services import services
from dejatext.cli.style import style
from dejatext.cli.text import text
from dejatext.cli.wikipedia import wikipedia
from dejatext.cli.wildcards import expand_wildcards
from dejatext.errors import DejatextError
from dejatext.readers.guesses import collect_guesses, describe_guesses
from dejatext.readers.names import for_terminal
from dejatext.tasks.processes import allow_open_files, tune_interpreter
from dejatext.tasks.progress import announce_compiling


class _Commands(Group):
    """Holds every command to one rule: a failure is one line, and exit status 2."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        if sys.platform == "win32":
            expand_wildcards(self)
        # People add --verbose to the end of the command that has just failed.
        end = args.index("--") if "--" in args else len(args)
        options = sorted(args[:end], key=lambda arg: arg != "--verbose")
        return super().parse_args(ctx, options + args[end:])

    def invoke(self, ctx: Any) -> Any:
        try:
            with announce_compiling(ProgressLines()), collect_guesses() as guesses:
                outcome = super().invoke(ctx)
            if ctx.invoked_subcommand not in ("check", "dedup"):  # Their summaries have these.
                for sentence in describe_guesses(guesses):
                    tell(sentence)
            sys.stdout.flush()
        except BrokenPipeError:
            abandon(sys.stdout)
            return None
        except (typer.Exit, typer.Abort):
            raise
        except typer.TyperException as error:
            error.message = for_terminal(error.message)  # It may quote a file's name.
            raise
        except Exception as error:
            if ctx.params["verbose"]:
                write_summary(traceback.format_exc(), to_stderr=True)
            tell(f"dejatext: {_explain(error)}")
            raise typer.Exit(2) from error
        return outcome


def _explain(error: Exception) -> str:
    if isinstance(error, DejatextError | OSError):
        return str(error)
    return f"Unexpected {type(error).__name__}: {error}. Add --verbose to see where it arose."


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"dejatext {dejatext.__version__}")
        raise typer.Exit


app = typer.Typer(
    cls=_Commands,
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)


@app.callback()
def _options(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
    verbose: Annotated[bool, typer.Option("--verbose", help="Show an error's traceback.")] = False,
) -> None:
    """Show which passages of a text came from somewhere else.

    \b
    Examples:
      dejatext serve                             check a class in your browser
      dejatext check essays/                     compare essays with one another
      dejatext check essays/ --against library/  and with sources too
      dejatext check --help                      see a command's options
    """


for command in (check, serve, style, dedup, text, align, score, corpus, segment, segment_score):
    app.command()(command)
app.command(cls=QuotesCommand)(quotes)
app.command()(services)
app.add_typer(index, name="index")
app.add_typer(phrases, name="phrases")
app.add_typer(comments, name="comments")
app.add_typer(crosslang, name="crosslang")
app.add_typer(fingerprint, name="fingerprint")
app.add_typer(wikipedia, name="wikipedia")
apply_form(app)


class _NoLinearAlgebra:
    """Numba imports SciPy's to see whether it is there: a tenth of a run. No kernel needs it."""

    def find_spec(self, name: str, path: object, target: object = None) -> None:
        if name == "scipy.linalg":
            for frame, _ in traceback.walk_stack(inspect.currentframe()):
                if frame.f_globals.get("__package__") == "numba.np":
                    raise ImportError(name)


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A name that the terminal's encoding lacks is no reason to fail.
        sys.stdout.reconfigure(errors="backslashreplace")
    tune_interpreter()
    allow_open_files()
    sys.meta_path.insert(0, _NoLinearAlgebra())
    try:
        app(prog_name="dejatext", windows_expand_args=False)
    finally:
        gc.freeze()
