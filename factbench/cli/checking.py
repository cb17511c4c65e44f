"""Commands that check texts, and judges."""

from pathlib import Path
from typing import Any

import click

import factbench
from factbench.cli import parameters
from factbench.cli.check_gates import Limits, check_limits, hold_to
from factbench.cli.check_views import print_audit, print_checked_table, print_checked_text
from factbench.cli.printing import print_json
from factbench.render.check_wording import place_of
from factbench.support.errors import UsageError

_judge = click.option("--judge", metavar="CRITIC", help="The judge: one of `factbench list critics`.")
_settings = click.option(
    "--set",
    "options",
    multiple=True,
    metavar="KEY=VALUE",
    callback=parameters.key_values,
    help="judge.KEY, or dataset.KEY for how files are read, such as dataset.sheet. Repeatable.",
)
_train_on = click.option("--train-on", metavar="DATASET", help="For a judge that learns from a dataset.")
_source_column = click.option("--source-column", metavar="NAME", help="Your file's column of sources.")
_question_column = click.option(
    "--question-column", metavar="NAME", help="Your file's column of questions, or none."
)
_text_column = click.option(
    "--output-column", "--text-column", "text_column", metavar="NAME", help="Your file's column of texts."
)


@click.command()
@click.argument("table", required=False)
@click.option("--source", metavar="FILE", help="What the text should stick to: a document, or JSON.")
@click.option("--text", metavar="FILE", help="The text to check.")
@click.option("--question", metavar="TEXT", help="What that text answers. It is never evidence.")
@click.option("--out", metavar="FILE", help="Write TABLE's rows here: .csv, .tsv, .jsonl, .json or .parquet.")
@parameters.force
@click.option(
    "--threshold", default=0.5, show_default=True, help="Flag a text whose weakest claim has less support."
)
@click.option(
    "--fail-under",
    multiple=True,
    metavar="[support=]X",
    callback=parameters.limits,
    help="Exit with 1 if the weakest claim's support is below this (0 to 1), or in a TABLE the share of "
    "texts with no unsupported claim. support=X tests the mean support instead.",
)
@click.option(
    "--fail-over",
    multiple=True,
    metavar="flagged=X",
    callback=parameters.limits,
    help="Exit with 1 if the share of texts that are flagged or make no claim is higher (0 to 1).",
)
@_judge
@_settings
@parameters.encoding
@_source_column
@_question_column
@_text_column
@_train_on
@parameters.data_dir
@parameters.device
@parameters.database
@parameters.output_format()
def check(
    table: str | None,
    source: str | None,
    text: str | None,
    question: str | None,
    out: str | None,
    force: bool,
    fail_under: Limits,
    fail_over: Limits,
    form: str,
    **given: Any,
) -> None:
    """Check texts against their sources, claim by claim.

    Give --source and --text, or a TABLE with the columns source and text, and perhaps question. The names
    that ragas and deepeval use work too. To try it: factbench check sample

    --out gets every row with its own columns, and what was found. Flagged rows come first, from the lowest
    support up. Unscored rows come last, and fail every gate. An empty text has support 0. A greeting or a
    refusal makes no claim: it has support 1 and no flag.

    For tables of records, use --judge relations --train-on DATASET, with each source as a JSON list of
    records.
    """
    check_limits(fail_under, fail_over)
    if table is not None and source is None and text is None:
        if question is not None:
            raise UsageError("--question is for one --text. For a TABLE, use --question-column.")
        rows = factbench.check_table(table, out=out, force=force, **parameters.with_file_options(given))
        print_json(rows) if form == "json" else print_checked_table(rows, out)
        hold_to(fail_under, fail_over, [(place_of(row), row) for row in rows["rows"]], is_table=True)
    elif table is None and source is not None and text is not None:
        if out is not None:
            raise UsageError(
                "--out writes the rows of a TABLE. For one text, redirect --format json to a file."
            )
        result = factbench.check(
            Path(source), Path(text), question=question or "", **parameters.with_file_options(given)
        )
        print_json(result) if form == "json" else print_checked_text(result)
        hold_to(fail_under, fail_over, [(text, result)], is_table=False)
    else:
        raise UsageError(
            "Give either a TABLE, or both --source and --text. To try it: factbench check sample"
        )


@click.command()
@click.option(
    "--labels", required=True, metavar="FILE", help="Rows of source, text and label (1 = supported)."
)
@_judge
@_settings
@parameters.encoding
@_source_column
@_question_column
@_text_column
@click.option("--label-column", metavar="NAME", help="Your file's column of labels.")
@_train_on
@parameters.data_dir
@parameters.device
@parameters.database
@parameters.output_format()
def audit(form: str, **given: Any) -> None:
    """Measure how well a judge agrees with people's labels.

    A label is 1, true or yes if the source supports the text, and 0, false or no if not. Rows with a blank
    label are left out. A text's score is its weakest claim's support, as in `check`.

    A column `spans` may list the [start, end] of each unsupported part. Span precision and recall then say
    how far the flagged claims cover them. Texts a second leaves out cached verdicts and loading.

    The files of QAGS and BEGIN are read as published. QAGS counts by each sentence's majority vote, and BEGIN
    without its generic replies.

    To try it: factbench audit --labels sample
    """
    (print_json if form == "json" else print_audit)(factbench.audit(**parameters.with_file_options(given)))


COMMANDS = (check, audit)
