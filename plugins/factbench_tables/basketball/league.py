"""An invented league, and its games in RotoWire's JSON layout."""

import random
from collections.abc import Iterator, Mapping, Sequence
from datetime import date, timedelta
from itertools import count, pairwise, product
from typing import Any, NamedTuple

from factbench_tables.basketball.games import ABSENT, DAY_FORMAT

# No word serves two entries, so any part of a name tells whose it is.
_TEAMS = (
    ("Ashmere", "Herons"),
    ("Port Calder", "Stokers"),
    ("Brindlewick", "Night Owls"),
    ("Dunmarrow", "Otters"),
    ("Lake Verrin", "Pilots"),
    ("Eskerholt", "Iron Stags"),
    ("Fallowgate", "Lynxes"),
    ("Mount Orrel", "Drovers"),
    ("Glenthorpe", "Sea Foxes"),
    ("Harrowmoor", "Badgers"),
    ("Kestwick", "Comets"),
    ("Yarrowby", "Tinkers"),
)
_FIRST_NAMES = (
    *("Abel", "Bruno", "Caspar", "Dario", "Emeka", "Felix", "Gideon", "Hugo", "Idris", "Joris"),
    *("Kenji", "Lucan", "Milo", "Nils", "Osric", "Pavel", "Quentin", "Rafi", "Soren", "Tomas"),
)
_SURNAME_STARTS = (
    "Ald",
    "Brack",
    "Corv",
    "Dray",
    "Fenn",
    "Garr",
    "Holl",
    "Marl",
    "Pell",
    "Rud",
    "Tarn",
    "Wend",
)
_SURNAME_ENDS = ("acott", "aker", "edge", "imore", "insey", "ock", "ovan", "umber")
# Each place on a roster, with its usual minutes. The last reserve often stays on the bench.
_PLACES = (("F", 39), ("F", 39), ("C", 38), ("G", 39), ("G", 39), (ABSENT, 28), (ABSENT, 18))
_OPENING_DAY = date(2028, 10, 25)
_ROUNDS = 60

Line = dict[str, int]


class _Team(NamedTuple):
    city: str
    name: str
    players: list[str]


def games(seed: int) -> Iterator[dict[str, Any]]:
    """Season after season, without summaries. Every team plays once a round."""
    rng = random.Random(seed)
    teams = _teams(rng)
    for season in count():
        wins = dict.fromkeys((team.name for team in teams), 0)
        schedule = []
        for played in range(1, _ROUNDS + 1):
            day = _OPENING_DAY + timedelta(days=365 * season + 2 * played + rng.randrange(2))
            order = rng.sample(teams, len(teams))
            for visitors, hosts in zip(order[::2], order[1::2], strict=True):
                schedule.append(
                    {"day": day.strftime(DAY_FORMAT), **_game(rng, visitors, hosts, wins, played)}
                )
        # In order of date, a short split would hold only the low win counts of a season's start.
        rng.shuffle(schedule)
        yield from schedule


def _teams(rng: random.Random) -> list[_Team]:
    surnames = [start + end for start, end in product(_SURNAME_STARTS, _SURNAME_ENDS)]
    rng.shuffle(surnames)
    return [
        _Team(city, name, [f"{rng.choice(_FIRST_NAMES)} {surnames.pop()}" for _ in _PLACES])
        for city, name in _TEAMS
    ]


def _game(
    rng: random.Random, visitors: _Team, hosts: _Team, wins: dict[str, int], played: int
) -> dict[str, Any]:
    """Play one game, and add its result to `wins`."""
    while True:
        away, home = _side(rng), _side(rng)
        if lead := _total(home, "PTS") - _total(away, "PTS"):
            break
    wins[hosts.name if lead > 0 else visitors.name] += 1
    game: dict[str, Any] = {}
    rows = []
    for prefix, team, lines in (("vis", visitors, away), ("home", hosts, home)):
        totals = _team_line(rng, lines) | {"WINS": wins[team.name], "LOSSES": played - wins[team.name]}
        game[f"{prefix}_city"], game[f"{prefix}_name"] = team.city, team.name
        game[f"{prefix}_line"] = {f"TEAM-{column}": str(value) for column, value in totals.items()}
        for player, (position, _), line in zip(team.players, _PLACES, lines, strict=True):
            rows.append({"PLAYER_NAME": player, "TEAM_CITY": team.city, "START_POSITION": position, **line})
    game["box_score"] = {
        column: {str(index): str(row.get(column, ABSENT)) for index, row in enumerate(rows)}
        for column in rows[0]
    }
    return game


def _side(rng: random.Random) -> list[Line]:
    minutes = [usual for _, usual in _PLACES]
    if rng.random() < 0.4:
        minutes = [usual + minutes[-1] // len(minutes[:-1]) for usual in minutes[:-1]] + [0]
    # Minutes pass from one player to the next, so that they still add up to 240.
    for place in range(0, len(minutes) - 1, 2):
        moved = rng.randint(-6, 6)
        minutes[place] += moved
        minutes[place + 1] -= moved
    return [_player_line(rng, played) if played else {} for played in minutes]


def _player_line(rng: random.Random, minutes: int) -> Line:
    def often(most_a_minute: float, least: int = 0) -> int:
        return rng.randint(least, round(minutes * most_a_minute))

    def made(attempts: int, chance: float) -> int:
        return sum(rng.random() < chance for _ in range(attempts))

    twos, threes, free = often(0.4, least=3), often(0.22), often(0.2)
    line = {"MIN": minutes, "FGA": twos + threes, "FG3A": threes, "FTA": free}
    line |= {"FG3M": made(threes, 0.37), "FTM": made(free, 0.77), "OREB": often(0.08), "DREB": often(0.26)}
    line |= {"FGM": made(twos, 0.52) + line["FG3M"], "AST": often(0.18), "TO": often(0.11)}
    line |= {"STL": often(0.08), "BLK": often(0.06), "PF": often(0.11), "REB": line["OREB"] + line["DREB"]}
    return line | {"PTS": 2 * line["FGM"] + line["FG3M"] + line["FTM"]} | _percentages([line])


def _team_line(rng: random.Random, lines: Sequence[Line]) -> Line:
    points = _total(lines, "PTS")
    after = [0, *(round(points * (quarter / 4 + rng.uniform(-0.04, 0.04))) for quarter in (1, 2, 3)), points]
    quarters = {f"PTS_QTR{quarter}": end - start for quarter, (start, end) in enumerate(pairwise(after), 1)}
    totals = {
        "PTS": points,
        "REB": _total(lines, "REB"),
        "AST": _total(lines, "AST"),
        "TOV": _total(lines, "TO"),
    }
    return totals | quarters | _percentages(lines)


def _percentages(lines: Sequence[Line]) -> Line:
    """No attempts make 0, as in RotoWire."""
    return {
        f"{shot}_PCT": round(100 * _total(lines, f"{shot}M") / max(1, _total(lines, f"{shot}A")))
        for shot in ("FG", "FG3", "FT")
    }


def _total(lines: Sequence[Mapping[str, int]], column: str) -> int:
    return sum(line.get(column, 0) for line in lines)
