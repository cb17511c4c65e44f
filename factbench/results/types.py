"""What is read from stored runs. Each is a plain dict, equal to what `--format json` prints."""

from typing import Any, Literal, NotRequired, TypedDict

from factbench.checking.types import CheckedClaim
from factbench.rating.types import Agreement, CorrectedRate, RaterProgress

#: [step, value] pairs, in order of step.
Curve = list[list[Any]]

# Runs


class ScoreValue(TypedDict):
    """A score, with the ends of its 95% interval."""

    value: float
    low: float
    high: float
    #: How many examples it covers.
    n: int


class ScoreKind(TypedDict):
    """How a score was made."""

    #: The metric's name. The score's own name also says how it differs from the default, if it does.
    metric: str
    #: The metric and its judge, with their versions and options.
    signature: str
    #: None if neither direction is better.
    higher_is_better: bool | None


class RunScore(ScoreValue, ScoreKind):
    """One score of one run."""

    #: The hashes of the code that computed it.
    code: list[str]
    #: The share of outputs that are empty, where that may have improved the score.
    empty_share: float
    #: The score, had those outputs been wrong.
    worst_case: float
    #: How many outputs failed, by the metric's label of why. None if it gives no labels.
    faults: dict[str, int] | None


class Slice(ScoreValue):
    """A score on a part of the examples."""

    label: str


class SlicedScore(RunScore):
    """A run's score, and the same on parts of its examples."""

    #: By "source length", by "group", and by each column that `show` was asked for.
    slices: dict[str, list[Slice]]


class RunHeading(TypedDict):
    """What `list_runs` gives for each run."""

    id: int
    system: str
    dataset: str
    split: str
    #: "running", "done", "failed" or "interrupted".
    status: str
    #: How many examples it has.
    n: int
    #: How many outputs each example has.
    samples: int
    #: None for scored outputs that were given no seed.
    seed: int | None
    #: ISO 8601, in UTC.
    started: str


class RunOutcome(RunHeading):
    """A run, and what went wrong with it."""

    warnings: list[str]
    #: Outputs that show what the warnings are about.
    suspect_outputs: list[str]
    #: Whether its judge also guided it, as its reward or reranker.
    self_judged: bool
    #: Why it failed.
    error: str | None
    #: None unless it has a judge, and people have labelled some of its outputs.
    corrected: CorrectedRate | None


class RunSummary(RunOutcome):
    """What `run`, `score` and `rescore` return."""

    #: By name.
    scores: dict[str, SlicedScore]


class DatasetVersion(TypedDict):
    """A dataset plugin's version, and the hash of its code."""

    version: int
    code: str


class TrainingData(TypedDict):
    """The training split, and how many of the evaluated sources are in it too."""

    training_hash: str
    training_examples: int
    evaluation_sources_in_training: int


class Circumstances(TypedDict, total=False):
    """Where a run was made or scored again."""

    #: Of Python, the libraries and the plugins' packages.
    versions: dict[str, str]
    hardware: dict[str, object]
    #: By stage.
    seconds: dict[str, float]
    #: What the plugins noted.
    notes: dict[str, Any]


class Provenance(Circumstances, total=False):
    """What it takes to repeat a run. A key is there once the run has reached the stage that sets it."""

    examples_hash: str
    dataset: DatasetVersion
    data: TrainingData
    #: The system's version, code hash, model commits and reranker.
    system: dict[str, object]
    #: The key of its checkpoint.
    model: str | None
    #: Whether the system read the training split.
    read_train: bool
    #: The critics that the system consulted, and by fingerprint the name and options of each.
    critics_used: list[str]
    dependencies: dict[str, object]
    #: The hash of its outputs, where a cache may have given them.
    answers: str
    #: Whether a repeat may take over its outputs.
    resumable: bool
    #: Whether it stopped because a server was down.
    outage: bool
    #: The signature of the judge that scored it last.
    judge: str
    plugin_files: list[str]
    #: Those of its dataset when it was last scored again, if they had changed.
    default_metrics: list[str]
    rescored: Circumstances


class RunRecord(RunOutcome):
    """All that is stored of a run but its examples."""

    #: By name.
    scores: dict[str, SlicedScore]
    #: The command that repeats it.
    command: str
    #: Every option of its plugins.
    options: dict[str, Any]
    provenance: Provenance
    #: By name, the [step, value] of each point. The value is None for NaN and infinity.
    curves: dict[str, Curve]
    #: False if it was exported without its text.
    has_text: bool
    #: None if nobody has rated it.
    ratings: Agreement | None


class ShownExample(TypedDict):
    """An example that a run was scored on."""

    id: str
    source: str
    #: Empty if it has none.
    question: str
    references: list[str]


class ShownOutput(TypedDict):
    """One output, and what the judge found in it."""

    #: Which of its example's outputs it is, counted from 0.
    sample: int
    output: str
    #: As scores count it, so 0 for an output that makes no claim.
    support: float | None
    makes_claim: bool | None
    #: Why it failed, by the run's first metric that tells. None if it passed, or none tells.
    fault: str | None
    claims: list[CheckedClaim]


class Excerpt(ShownExample, ShownOutput):
    """One output, with its example."""


class StoredClaim(TypedDict):
    """A `factbench.Claim`, with lists for its tuples."""

    span: list[int]
    support: float
    evidence: list[int] | None
    record: list[str] | None
    relation: list[str] | None
    more_evidence: NotRequired[list[list[int]]]


class StoredVerdict(TypedDict):
    """A `factbench.Verdict`, with lists for its tuples."""

    support: float
    claims: list[StoredClaim]
    contradiction: float | None
    #: Only where it is false. Scores then count the support as 0.
    makes_claim: NotRequired[bool]


class RunExample(ShownExample):
    """An example, with all that a run wrote for it."""

    outputs: list[str]
    #: One for each output. None if the run has no judge, or the judge failed on the example.
    verdicts: list[StoredVerdict | None] | None
    #: For each output, why it failed, or None if it passed. None if no metric tells.
    faults: list[str | None] | None


class RunDetails(RunRecord):
    """What `show` returns."""

    #: Worst first, and at most one output of an example.
    least_supported: list[Excerpt]
    #: As many again for each label of why outputs failed.
    failed: list[Excerpt]
    examples: list[RunExample]


# Leaderboards


class Rerank(TypedDict):
    """Each output is the best of so many candidates, by this critic."""

    critic: str
    candidates: int


class SystemSetup(TypedDict):
    """A system as it was set up."""

    system: str
    preset: str | None
    #: Those that differ from the preset's.
    options: dict[str, Any]
    rerank: Rerank | None


class SystemRuns(SystemSetup):
    """A system's runs that differ only in their seed."""

    runs: list[int]
    seeds: list[int | None]


class BoardScore(ScoreValue):
    """One cell of a board: the mean over a row's seeds."""

    signature: str
    #: How many of the row's runs have this score.
    seeds: int
    #: Whether the row is first in this column, alone or in a tie.
    best: bool
    #: Why the row has no rank in this column.
    why_unranked: str | None


class BoardRow(SystemRuns):
    """One row of a board."""

    #: How many examples its runs have. On a board of shared questions, that may exceed the board's.
    n: int
    samples: int
    #: Whether it is there for reference, and so never ranked.
    reference_row: bool
    #: Whether it is one of factbench's own measured rows.
    published: bool
    #: Whether a newer row has the same setup and other code.
    other_code: bool
    #: Whether its judge also guided it, as its reward or reranker.
    self_judged: bool
    has_warnings: bool
    #: By the board's `sort`. Rows that tie share a rank.
    rank: int | None
    #: By column. A score that the row lacks is left out.
    scores: dict[str, BoardScore]


class BoardColumn(ScoreKind):
    """One column of a board."""

    #: The hashes of the code that computed it.
    code: list[str]
    #: Why it is not part of the metric's plain column.
    why_apart: str | None


class Board(TypedDict):
    """The runs that were scored on one set of examples. `leaderboard` returns a list of these."""

    dataset: str
    #: The other names under which its runs had the same examples.
    other_datasets: list[str]
    split: str
    #: How many examples there are.
    n: int
    examples_hash: str
    #: Whether an output is scored against all the references of its source.
    pooled_references: bool
    #: The column that orders and ranks the rows.
    sort: str | None
    #: The columns, by name.
    metrics: dict[str, BoardColumn]
    rows: list[BoardRow]


class ScoredLog(TypedDict):
    """What `score_log` returns."""

    #: One for each system, scored on all its outputs.
    runs: list[RunSummary]
    #: Those that the runs are on. Systems that answered different questions meet on those that they share.
    boards: list[Board]
    warnings: list[str]


# Comparisons


class ComparedScore(ScoreKind):
    """The paired test of one score."""

    first: float
    second: float
    #: Second minus first, with the ends of its 95% interval. They are None if there is only one source.
    delta: float
    low: float | None
    high: float | None
    #: Two-sided.
    p: float
    #: How many examples it covers.
    n: int
    #: How many runs of each side have it.
    seeds: list[int]


class ComparedExample(ShownExample):
    """An example on which two runs differ."""

    #: The second run's mean support minus the first's; or how far their wording differs, from 0 to 1.
    gap: float
    first: ShownOutput
    second: ShownOutput
    #: That of the second run, if it had another source for the question.
    second_source: str | None


class Differences(TypedDict):
    """The examples on which two runs differ most."""

    runs: list[int]
    #: By support if the runs have one judge.
    by: Literal["support", "wording"]
    examples: list[ComparedExample]


class Comparison(TypedDict):
    """What `compare` returns."""

    first: SystemRuns
    second: SystemRuns
    dataset: str
    #: The second side's, if that has another name.
    other_datasets: list[str]
    split: str
    #: How many examples there are.
    n: int
    #: By name, those that both sides have.
    scores: dict[str, ComparedScore]
    differences: Differences
    warnings: list[str]


# Ratings


class RatedRun(TypedDict):
    """A run, with its `human` score if anyone has rated it."""

    id: int
    system: str
    human: SlicedScore | None
    corrected: CorrectedRate | None


class Ratings(TypedDict):
    """What `rate` returns."""

    runs: list[RatedRun]
    #: None if nothing is rated.
    ratings: Agreement | None
    #: None if no rater was named.
    rater: RaterProgress | None
    warnings: list[str]


# Files


class Deleted(TypedDict):
    """What `delete` returns: the runs' ids."""

    deleted: list[int]


class Exported(TypedDict):
    """What `export` returns: the runs' ids."""

    exported: list[int]


class Imported(TypedDict):
    """What `import_runs` returns: the ids that the file's runs have in this database."""

    added: list[int]
    #: They were here already, and gained scores, ratings or text.
    updated: list[int]
    #: They were here already, and gained nothing.
    known: list[int]


class Report(TypedDict):
    """What `report` returns."""

    #: The page to open.
    index: str
    #: How many the site has.
    boards: int
    runs: list[int]
    #: Whether it holds sources, references and outputs.
    has_text: bool
