"""Looking at what is stored or installed."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from factbench.data.splits import StrPath
from factbench.pipeline.inputs import InputRow, input_rows
from factbench.plugin.catalog import Catalog, catalog
from factbench.plugin.registry import installed
from factbench.render import frames
from factbench.render.gate_wording import failure_in_words
from factbench.render.notebook import displayed
from factbench.results import summaries
from factbench.results.boards import read_boards
from factbench.results.choosing import published_database
from factbench.results.comparison import Side, compared, of_few_examples, pair_of
from factbench.results.excerpts import SHOWN
from factbench.results.gating import regression
from factbench.results.types import Board, Comparison, Report, RunDetails, RunHeading
from factbench.store import Database
from factbench.store.queries import RunNames
from factbench.support.errors import GateFailed, UsageError

if TYPE_CHECKING:
    import pandas


def leaderboard(
    dataset: StrPath | None = None,
    *,
    sort: str | None = None,
    runs: RunNames = (),
    metrics: Sequence[str] = (),
    published: bool = False,
    db: StrPath | None = None,
) -> list[Board]:
    """Rank the finished runs, with one board for each set of examples that they were scored on.

    Args:
        dataset: Keep only this dataset's boards. It is a name or a path.
        sort: The metric to rank by. By default, the dataset's.
        runs: Keep only these rows: ids, or systems' names. Ranks and ties are among the chosen rows.
        metrics: Keep only these columns.
        published: Add factbench's own measured rows.
        db: The database. By default FACTBENCH_DB, or else results.db.
    """
    return displayed(read_boards(Database(db), dataset, runs, sort, _each(metrics), published))


def compare(
    first: Side,
    second: Side,
    *,
    dataset: StrPath | None = None,
    metrics: Sequence[str] = (),
    examples: int = SHOWN,
    fail_if_worse: bool = False,
    published: bool = False,
    db: StrPath | None = None,
) -> Comparison:
    """Test whether two runs differ: second minus first, on each score that both have.

    Args:
        first: A run's id, a list of the ids of several seeds, or a system's name for all its seeds.
        second: The other side, named in any of those ways.
        dataset: Where two systems share several boards, compare on this dataset's.
        metrics: Keep only these scores.
        examples: How many of the examples on which the two differ most to return.
        fail_if_worse: Raise `FactbenchError` if the second is significantly worse by any of `metrics`, or
            without them by the metric that ranks the board.
        published: Compare two of factbench's own measured rows, in place of yours. It rules out `db`.
        db: The database. By default FACTBENCH_DB, or else results.db.
    """
    if published and db is not None:
        raise UsageError("--published compares the runs that come with factbench, so it takes no --db.")
    with (published_database() if published else Database(db)).reading() as session:
        pair = pair_of(session, first, second, dataset)
        result = displayed(compared(session, pair, _each(metrics), examples))
        failure = regression(session, pair, result, bool(metrics)) if fail_if_worse else None
        result["warnings"][:0] = of_few_examples(pair, result, fail_if_worse and not failure)
        if failure:
            raise GateFailed(failure_in_words(failure), result)
    return result


def show(
    run: int | str, *, examples: int | None = None, by: Sequence[str] = (), db: StrPath | None = None
) -> RunDetails:
    """Read a run's scores, provenance, curves and examples.

    Args:
        run: An id, "last", or a system's name for its newest run.
        examples: How many of its first examples, and of its least supported outputs, to return.
            By default, all the examples and three of those outputs.
        by: Columns of your own file, such as a topic. Each score's `slices` gain its value for each.
        db: The database. By default FACTBENCH_DB, or else results.db.
    """
    return displayed(summaries.details(Database(db), run, examples, _each(by)))


def report(
    out: StrPath,
    *,
    dataset: StrPath | None = None,
    runs: RunNames = (),
    by: Sequence[str] = (),
    without_text: bool = False,
    db: StrPath | None = None,
) -> Report:
    """Write a static site of the boards and their runs.

    Args:
        out: The folder to write it to.
        dataset: Keep only this dataset's boards.
        runs: Keep only these runs: ids, or systems' names.
        by: Columns of your own file, by which to break each run's scores down.
        without_text: Leave out all sources, references, outputs and group names. It rules out `by`.
        db: The database. By default FACTBENCH_DB, or else results.db.
    """
    from factbench.render.site import write_site  # here, as Matplotlib is slow to load

    return write_site(Database(db), out, dataset, runs, without_text, _each(by))


def list_runs(*, db: StrPath | None = None) -> list[RunHeading]:
    """List every run, finished or not, oldest first.

    Args:
        db: The database. By default FACTBENCH_DB, or else results.db.
    """
    return displayed(summaries.headings(Database(db)))


def list_plugins(only: str | None = None) -> Catalog:
    """List the systems, critics, metrics and datasets, with their options.

    Args:
        only: Keep one kind, such as "metrics", or the plugins of one name.
    """
    return catalog(installed(), only)


def inputs(
    dataset: StrPath,
    *,
    options: Mapping[str, Any] | None = None,
    split: str | None = None,
    limit: int | None = None,
    data_dir: StrPath | None = None,
) -> list[InputRow]:
    """List the ids, sources and any records that `score` expects outputs for, in order.

    Args:
        dataset: A dataset's name, or a file or folder of your own.
        options: The dataset's options, each as "dataset.KEY".
        split: By default, the one that the dataset is evaluated on.
        limit: Take a fixed subset of this many sources; 0 for all. By default, the dataset's own limit.
        data_dir: A folder with a subfolder per dataset, used before any download. By default FACTBENCH_DATA.
    """
    return input_rows(dataset, options, split, limit, data_dir)


def to_frame(result: frames.Tabular) -> "pandas.DataFrame":
    """Turn a result into a pandas DataFrame. It needs `pip install 'factbench[pandas]'`.

    Boards, also those of `score_log`, give their rows, with the columns of `leaderboard --format csv`.
    Runs and comparisons give a row for each score, and `list_runs` one for each run.
    `check` gives a row for each claim, and `audit` one for the judge and one for word overlap.
    `check_table` gives the table's rows, worst first. They keep the index of your DataFrame, so their
    columns can be assigned to it. For any other table the index is the row's position, from 0.

    Args:
        result: What a function returned, or the same read from JSON. It may also be one board, or a
            list of runs or of comparisons.
    """
    return frames.to_frame(result)


def _each(names: Sequence[str]) -> Sequence[str]:
    return [names] if isinstance(names, str) else names
