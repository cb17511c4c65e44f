"""The template baseline for box scores."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import factbench
from factbench_tables.basketball import schema

_TOP_SCORERS = 6
_TEAM = "{TEAM-CITY} {TEAM-NAME} ( {TEAM-WINS} - {TEAM-LOSSES} )"
_LINE = (
    "scored {PLAYER-PTS} points ( {PLAYER-FGM} - {PLAYER-FGA} FG , {PLAYER-FG3M} - {PLAYER-FG3A} 3Pt , "
    "{PLAYER-FTM} - {PLAYER-FTA} FT ) to go with {PLAYER-REB} rebounds ."
)
# A box score has no schedule, so the original names the same opponents after every game.
_CLOSE = (
    "The {away} ' next game will be at home against the Dallas Mavericks , "
    "while the {home} will travel to play the Bulls ."
)


class Template(factbench.Generator):
    """Fixed sentences on a box score's result and its six top scorers.

    The baseline of Wiseman, Shieber and Rush (2017), "Challenges in Data-to-Document Generation",
    in their wording, with its made-up closing sentence.
    """

    name = "template"
    needs = ("records",)

    def generate(self, inputs: Sequence[factbench.Input], context: factbench.Context) -> list[list[str]]:
        return [[_summary(game)] * context.samples for game in inputs]


class _Row(dict[str, str]):
    """An entity's values by type."""

    def __init__(self, entity: str, values: Mapping[str, str]) -> None:
        super().__init__(values)
        self.entity = entity

    def __missing__(self, kind: str) -> str:
        raise _NoBoxScore(f"{self.entity} has no {kind}")

    def number(self, kind: str) -> int:
        if not self[kind].isdecimal():
            raise _NoBoxScore(f"{kind} of {self.entity} is {self[kind]!r}, not a whole number")
        return int(self[kind])


class _NoBoxScore(Exception):
    pass


def _summary(game: factbench.Input) -> str:
    table: defaultdict[str, dict[str, str]] = defaultdict(dict)
    for entity, kind, value in game.records:
        table[entity][kind] = value
    try:
        return " ".join(_sentences([_Row(entity, values) for entity, values in table.items()]))
    except _NoBoxScore as error:
        raise factbench.FactbenchError(
            f"template describes basketball box scores, and the table {game.id} is not one: {error}. "
            "Use it on rotowire or demo_games; on other tables, use a system that learns."
        ) from None


def _sentences(rows: Sequence[_Row]) -> list[str]:
    home, away = _team(rows, schema.HOME), _team(rows, schema.AWAY)
    winner, loser = sorted((away, home), key=lambda team: -team.number(schema.TEAM_POINTS))
    score = f"{winner[schema.TEAM_POINTS]} - {loser[schema.TEAM_POINTS]}"
    players = [row for row in rows if schema.PLAYER_POINTS in row]
    # Ties keep the order of the rows. In the original they keep Python 2's order of dictionary keys.
    players.sort(key=lambda player: -player.number(schema.PLAYER_POINTS))
    return [
        f"The {_TEAM.format_map(winner)} defeated the {_TEAM.format_map(loser)} {score} .",
        *(f"{player.entity} {_LINE.format_map(player)}" for player in players[:_TOP_SCORERS]),
        _CLOSE.format(away=away[schema.NAME], home=home[schema.NAME]),
    ]


def _team(rows: Sequence[_Row], side: str) -> _Row:
    teams = [row for row in rows if row.get(schema.SIDE) == side]
    if len(teams) != 1:
        raise _NoBoxScore(f"it needs one team whose {schema.SIDE} is {side}, and has {len(teams)}")
    return teams[0]
