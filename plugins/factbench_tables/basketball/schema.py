"""The record types of a box score.

A team's entity is its city and name, and a player's is the full name. A player who did not play has a
PLAYS_FOR record and no other. Players keep the order of their rows.
"""

from factbench_tables.table import Table

GAME = "Game"
DATE, WEEKDAY = "GAME-DATE", "GAME-WEEKDAY"
CITY, NAME, SIDE = "TEAM-CITY", "TEAM-NAME", "TEAM-SIDE"
HOME, AWAY = "home", "away"
PLAYS_FOR, POSITION = "PLAYER-TEAM", "PLAYER-START_POSITION"
TEAM_POINTS, PLAYER_POINTS = "TEAM-PTS", "PLAYER-PTS"

TEAM_NUMBERS = tuple(
    f"TEAM-{column}"
    for column in (
        *("PTS", "WINS", "LOSSES", "PTS_QTR1", "PTS_QTR2", "PTS_QTR3", "PTS_QTR4"),
        *("FG_PCT", "FG3_PCT", "FT_PCT", "REB", "AST", "TOV"),
    )
)
PLAYER_NUMBERS = tuple(
    f"PLAYER-{column}"
    for column in (
        *("MIN", "PTS", "FGM", "FGA", "FG_PCT", "FG3M", "FG3A", "FG3_PCT", "FTM", "FTA", "FT_PCT"),
        *("OREB", "DREB", "REB", "AST", "TO", "STL", "BLK", "PF"),
    )
)


def teams(table: Table) -> list[str]:
    """The home team first."""
    return sorted(table.having(SIDE), key=lambda team: table.value(team, SIDE) != HOME)
