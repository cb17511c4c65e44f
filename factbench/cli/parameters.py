"""Options that several commands share."""

import functools
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import click

import factbench

Decorator = Callable[[Any], Any]
_COLUMNS = {
    "source": "Your file's column of sources.",
    "question": "Your file's column of questions, or none to read no question.",
    "reference": "Your file's column of references.",
    "id": "Your file's column of ids, or none to number the rows.",
    "label": "Your file's column of entailment, neutral or contradiction; in a LOG, of people's labels.",
    "records": "Your file's column of tables, as lists of [entity, type, value].",
}


def _remember(ctx: click.Context, parameter: click.Parameter, value: Any) -> None:
    """Keep an option that may stand before or after the command's name."""
    if value:
        ctx.meta[str(parameter.name)] = value


def chosen_database() -> str | None:
    return click.get_current_context().meta.get("db")


def _all(*decorators: Decorator) -> Decorator:
    return lambda command: functools.reduce(
        lambda done, decorate: decorate(done), reversed(decorators), command
    )


def key_values(ctx: click.Context, parameter: click.Parameter, pairs: Sequence[str]) -> dict[str, str]:
    for pair in pairs:
        if "=" not in pair:
            raise click.BadParameter(f"{pair!r} is not KEY=VALUE.")
    return {key.strip(): value for key, _, value in (pair.partition("=") for pair in pairs)}


def limits(ctx: click.Context, parameter: click.Parameter, given: Sequence[str]) -> dict[str | None, float]:
    """Of two for one metric, the stricter holds."""
    pairs = (text.rpartition("=") for text in given)
    found = [(name.strip() or None, click.FLOAT(limit, parameter, ctx)) for name, _, limit in pairs]
    return dict(sorted(found, key=lambda pair: pair[1], reverse=parameter.name == "fail_over"))


def _names(ctx: click.Context, parameter: click.Parameter, values: Sequence[str]) -> list[str]:
    return [name.strip() for value in values for name in value.split(",")]


def with_file_options(given: Mapping[str, Any], keep: Sequence[str] = ()) -> dict[str, Any]:
    """--encoding and the column flags are short for --set dataset.KEY, but for those to `keep`."""
    flags = [key for key in given if (key == "encoding" or key.endswith("_column")) and key not in keep]
    options = given["options"] | {f"dataset.{key}": given[key] for key in flags if given[key] is not None}
    return {key: value for key, value in given.items() if key not in flags} | {"options": options}


def _one_group_column(context: click.Context, parameter: click.Parameter, names: Sequence[str]) -> str | None:
    if len(set(names)) > 1:
        raise click.BadParameter("give one column here. `factbench show RUN --by` takes several.")
    return names[0] if names else None


def _file_flags_as_options(*keep: str) -> Decorator:
    def decorate(command: Callable[..., None]) -> Callable[..., None]:
        @functools.wraps(command)
        def wrapped(**given: Any) -> None:
            command(**with_file_options(given, keep))

        return wrapped

    return decorate


def output_format(*more: str) -> Decorator:
    choices = click.Choice(["table", "json", *more], case_sensitive=False)
    return click.option("--format", "form", type=choices, default="table", help="How to print the result.")


def names(flag: str, text: str) -> Decorator:
    """A flag that may be repeated or hold commas. Its parameter is the plural."""
    noun = flag.removeprefix("--")
    return click.option(flag, f"{noun}s", multiple=True, metavar=noun.upper(), callback=_names, help=text)


runs = click.option(
    "--run",
    "runs",
    multiple=True,
    metavar="RUN",
    help="Only these: ids such as 4,5,6, or a system. Repeatable.",
)


def _load_plugins(ctx: click.Context, parameter: click.Parameter, files: Sequence[str]) -> None:
    for file in files:
        factbench.load_plugin(file)


plugins = click.option(
    "--plugin",
    multiple=True,
    metavar="FILE.py",
    expose_value=False,
    callback=_load_plugins,
    help="Load the plugins in this Python file. Repeatable.",
)
debug = click.option(
    "--debug", is_flag=True, is_eager=True, expose_value=False, callback=_remember, help="Show tracebacks."
)
database = click.option(
    "--db",
    metavar="FILE",
    expose_value=False,
    callback=_remember,
    help="The database.  [default: FACTBENCH_DB, or results.db]",
)
device = click.option("--device", default="auto", help="cpu, cuda, cuda:1 or mps.  [default: the fastest]")
data_dir = click.option(
    "--data-dir",
    metavar="DIR",
    help="A folder with a subfolder per dataset, used before any download.  [default: FACTBENCH_DATA]",
)
settings = click.option(
    "--set",
    "options",
    multiple=True,
    metavar="KEY=VALUE",
    callback=key_values,
    help="An option of the system, or judge.KEY, rerank.KEY, dataset.KEY or metric.NAME.KEY. Repeatable.",
)
gates = _all(
    click.option(
        "--fail-under",
        multiple=True,
        metavar="[METRIC=]SCORE",
        callback=limits,
        help="Exit with 1 if this metric, or else the first, is lower. The run is kept. Repeatable.",
    ),
    click.option(
        "--fail-over",
        multiple=True,
        metavar="METRIC=SCORE",
        callback=limits,
        help="Exit with 1 if this metric is higher. Repeatable.",
    ),
)
by = click.option(
    "--by",
    multiple=True,
    metavar="COLUMN",
    help="Break the scores down by this column of your file. Repeatable.",
)
scoring_plan = _all(
    names("--metric", "Replaces the default metrics. Repeatable."),
    click.option("--judge", metavar="CRITIC", help="The judge: one of `factbench list critics`."),
    device,
)
force = click.option("--force", is_flag=True, help="Let --out replace a file.")
encoding = click.option(
    "--encoding", metavar="NAME", help="That of your files without a byte order mark.  [default: utf-8]"
)
_dataset_flags = _all(
    click.option("--split", help="The split to evaluate on.  [default: the dataset's]"),
    click.option("--limit", type=int, help="Evaluate on a fixed subset of this many sources; 0 for all."),
    settings,
    data_dir,
    *(click.option(f"--{name}-column", metavar="NAME", help=text) for name, text in _COLUMNS.items()),
    click.option(
        "--group-column",
        "--by",
        metavar="NAME",
        multiple=True,
        callback=_one_group_column,
        help="Your file's column of topics or the like, to break scores down by.",
    ),
    encoding,
)
_DATASET = "A dataset's name, or your own file or folder of splits."
dataset = _all(
    click.option("--dataset", required=True, help=_DATASET), _dataset_flags, _file_flags_as_options()
)
#: For `score`, whose encoding is also that of its outputs.
dataset_and_outputs = _all(
    click.option("--dataset", help=_DATASET),
    _dataset_flags,
    _file_flags_as_options("encoding", "output_column", "system_column"),
)
