"""Summaries of the invented league's games, from sentence patterns.

In a pattern, {a.REB} is a cell of the team or player a, and {a.REB:rebound} adds the noun.
"""

import random
from collections import defaultdict
from collections.abc import Mapping, Sequence
from string import Formatter
from typing import Any

from factbench import Record
from factbench_tables.basketball import schema

_WORDS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
_LEAST_TOKENS = (70, 84)

_RESULTS = (
    "The {a.full} ( {a.WINS} - {a.LOSSES} ) beat the {b.full} ( {b.WINS} - {b.LOSSES} ) "
    "{a.PTS} - {b.PTS} on {day} .",
    "The {a.full} ( {a.WINS} - {a.LOSSES} ) got past the {b.full} ( {b.WINS} - {b.LOSSES} ) "
    "on {day} , {a.PTS} - {b.PTS} .",
    "The {a.full} took a {a.PTS} - {b.PTS} win over the {b.full} on {day} .",
    "The {b.full} ( {b.WINS} - {b.LOSSES} ) fell to the {a.full} ( {a.WINS} - {a.LOSSES} ) "
    "{a.PTS} - {b.PTS} on {day} .",
)
_TEAM_NOTES = (
    "{a.short} shot {a.FG_PCT} percent from the field , while {b.short} shot {b.FG_PCT} percent .",
    "{a.short} made {a.FG3_PCT} percent of their three - point tries "
    "and {a.FT_PCT} percent of their free throws .",
    "{a.short} pulled down {a.REB:rebound} to {b.REB} for {b.short} .",
    "{a.short} had {a.AST:assist} and {a.TOV:turnover} as a team .",
    "{a.short} scored {a.PTS_QTR1:point} in the first quarter , and {b.short} answered with {b.PTS_QTR1} .",
    "{a.short} put up {a.PTS_QTR4:point} in the fourth quarter .",
)
_LEADERS = (
    "{a.full} led {team.short} with {a.PTS:point} {shooting} , {more} .",
    "{a.full} paced {team.short} with {a.PTS:point} and {extra} .",
    "For {team.short} , {a.full} had a team - high {a.PTS:point} , {more} .",
)
_PLAYERS = (
    "{a.full} added {a.PTS:point} and {extra} .",
    "{a.full} finished with {a.PTS:point} , {more} .",
    "{a.full} scored {a.PTS:point} {shooting} .",
    "{a.full} gave {team.short} {a.PTS:point} in {a.MIN:minute} .",
)
_PAIRS = (
    "{a.full} had {a.PTS:point} , while {b.full} chipped in {b.PTS:point} and {b.REB:rebound} .",
    "{a.full} and {b.full} scored {a.PTS} and {b.PTS:point} , respectively .",
)
_FOLLOW_UPS = (
    "{a.short} also had {a.STL:steal} in {a.MIN:minute} .",
    "{a.short} was called for {a.PF:foul} .",
    "He played {a.MIN:minute} and had {a.TO:turnover} .",
)
_SHOOTING = (
    "( {a.FGM} - {a.FGA} FG , {a.FG3M} - {a.FG3A} 3Pt , {a.FTM} - {a.FTA} FT )",
    "on {a.FGM} - of - {a.FGA} shooting",
    "( {a.FGM} - {a.FGA} FG )",
)
_EXTRAS = ("{a.REB:rebound}", "{a.AST:assist}")
_MORE = (
    "{a.REB:rebound} and {a.AST:assist}",
    "{a.AST:assist} and {a.REB:rebound}",
    "{a.REB:rebound} and {a.BLK:block}",
)
# Their numbers are in no table, like many in real summaries.
_ASIDES = (
    "{a.short} have been busy in their last {few} games .",
    "{a.short} now start a {few} - game road trip .",
    "{a.short} get {few} days of rest before they meet their next opponent .",
)


class _Subject:
    """A team or a player, with its numbers as attributes."""

    def __init__(self, full: str, cells: Mapping[str, str], rng: random.Random) -> None:
        self.full, self.cells, self._rng = full, cells, rng

    def __getattr__(self, column: str) -> int:
        return int(self.cells[f"{'TEAM' if schema.CITY in self.cells else 'PLAYER'}-{column}"])

    @property
    def short(self) -> str:
        if schema.CITY not in self.cells:
            return self.full.split()[-1]
        return self.cells[schema.CITY] if self._rng.random() < 0.35 else f"the {self.cells[schema.NAME]}"


class _Writer(Formatter):
    def __init__(self, rng: random.Random) -> None:
        self._rng = rng

    def sentence(self, patterns: Sequence[str], **subjects: Any) -> str:
        pattern = self._rng.choice(patterns)
        for slot, phrases in (("{shooting}", _SHOOTING), ("{extra}", _EXTRAS), ("{more}", _MORE)):
            pattern = pattern.replace(slot, self._rng.choice(phrases))
        text = self.format(pattern, **subjects)
        return text[0].upper() + text[1:]

    def format_field(self, value: Any, noun: str) -> str:
        if not noun:
            return str(value)
        number = _WORDS[value] if 0 < value < len(_WORDS) and self._rng.random() < 0.75 else value
        return f"{number} {noun}{'' if value == 1 else 's'}"


def recap(records: Sequence[Record], rng: random.Random) -> str:
    """A tokenised summary that is true wherever the table can tell."""
    table: defaultdict[str, dict[str, str]] = defaultdict(dict)
    for entity, kind, value in records:
        table[entity][kind] = value
    subjects = [_Subject(entity, cells, rng) for entity, cells in table.items()]
    teams, players = (
        sorted((subject for subject in subjects if kind in subject.cells), key=lambda subject: -subject.PTS)
        for kind in (schema.TEAM_POINTS, schema.PLAYER_POINTS)
    )
    say = _Writer(rng).sentence

    opening = [say(_RESULTS, a=teams[0], b=teams[1], day=table[schema.GAME][schema.WEEKDAY])]
    if rng.random() < 0.7:
        first, second = rng.sample(teams, 2)
        opening.append(say(_TEAM_NOTES, a=first, b=second))
    close = [say(_ASIDES, a=rng.choice(teams), few=rng.choice(_WORDS[2:6]))] if rng.random() < 0.5 else []

    # A paragraph a team, winners first. Each starts with its top scorer, and the next best fill the space.
    rosters = {team: [p for p in players if p.cells[schema.PLAYS_FOR] == team.full] for team in teams}
    paragraphs: dict[_Subject, list[str]] = {}
    for team, roster in rosters.items():
        leader = roster.pop(0)
        paragraphs[team] = [say(_LEADERS, a=leader, team=team)]
        if team is teams[0] and rng.random() < 0.45:
            paragraphs[team].append(say(_FOLLOW_UPS, a=leader))
    least = rng.randint(*_LEAST_TOKENS)
    while True:
        text = " ".join([*opening, *paragraphs[teams[0]], *paragraphs[teams[1]], *close])
        if len(text.split()) >= least:
            return text
        team = max(teams, key=lambda team: rosters[team][0].PTS if rosters[team] else -1)
        roster = rosters[team]
        if len(roster) > 1 and rng.random() < 0.3:
            paragraphs[team].append(say(_PAIRS, a=roster.pop(0), b=roster.pop(0)))
        else:
            paragraphs[team].append(say(_PLAYERS, a=roster.pop(0), team=team))
