"""The `kgaug` command. Each command imports what it needs when it runs, so that `--help` stays quick."""

import atexit
import gc
import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from kgaug.cli import augment, exits, inspect, operate, quality, read, results, review, runs, verify, vocabulary
from kgaug.errors import KgaugError, UsageError, one_line

_SETTINGS_FILE = Path("kgaug.toml")

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
_COMMANDS = (  # in the order of `--help`
    augment.augment,
    augment.load,
    read.query,
    read.export,
    quality.explain,
    vocabulary.vocabulary,
    inspect.tables,
    inspect.match,
    quality.evaluate,
    verify.verify,
    results.results,
    operate.crawl,
    runs.runs,
    runs.report,
    operate.undo,
    operate.forget,
    operate.push,
    review.serve,
)
for _command in _COMMANDS:
    app.command()(_command)
app.add_typer(review.app)


def _version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print("kgaug", version("kgaug"))
        raise typer.Exit


@app.callback()
def _about(
    context: typer.Context,
    file: Annotated[
        Path | None, typer.Option("--config", metavar="FILE", help=f"Settings. ./{_SETTINGS_FILE} if it exists.")
    ] = None,
    _: Annotated[bool, typer.Option("--version", callback=_version, help="Show the version.")] = False,
) -> None:
    """Turn the tables of encyclopedia pages into new facts for an RDF knowledge base."""
    command = context.invoked_subcommand
    if not command or not (file or _SETTINGS_FILE.exists()):
        return
    from kgaug.cli import config

    defaults = config.defaults(file or _SETTINGS_FILE, command)
    if command == "review":  # a group hands the defaults on by the names of its own commands
        names = (inner.name or getattr(inner.callback, "__name__", "") for inner in review.app.registered_commands)
        defaults = dict.fromkeys(names, defaults)
    context.default_map = {command: defaults}


def main() -> None:
    atexit.register(gc.freeze)  # or Python searches all the models and caches for garbage as it leaves
    sys.stdout.reconfigure(encoding="utf-8")  # type: ignore[union-attr]
    try:
        try:
            app(prog_name="kgaug")
        finally:
            sys.stdout.flush()
    except BrokenPipeError:  # the reader, such as `head`, has had enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (KgaugError, OSError) as error:
        cause = f"{error.filename}: {error.strerror}" if isinstance(error, OSError) and error.filename else str(error)
        print(f"kgaug: {cause or one_line(error)}", file=sys.stderr)
        sys.exit(exits.WRONG_USAGE if isinstance(error, UsageError) else exits.FAILED)
