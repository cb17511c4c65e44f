"""The labels of a board's rows and runs, in time that grows with the board and not with its square."""

from collections import defaultdict

from factbench.render.board_wording import label_of, setup_of
from factbench.results.types import Board, BoardRow


class Labels:
    """`label_of` compares a row with every other. This gives it only the rows that can change the label."""

    def __init__(self, board: Board) -> None:
        self._board = board
        self._of_setup: dict[str, list[BoardRow]] = defaultdict(list)
        self._by_samples: dict[str, dict[int, BoardRow]] = defaultdict(dict)
        for row in board["rows"]:
            self._of_setup[setup_of(row)].append(row)
            self._by_samples[row["system"]][row["samples"]] = row

    def of(self, row: BoardRow) -> str:
        alike = self._of_setup[setup_of(row)]
        samples = {other["samples"] for other in alike}
        unlike = [other for count, other in self._by_samples[row["system"]].items() if count not in samples]
        return label_of(row, {**self._board, "rows": [*alike, *unlike]})

    def of_run(self, row: BoardRow, run_id: int) -> str:
        return self.of({**row, "runs": [run_id]})
