"""Deletes the runs that newer ones replace, as `python -m benchmarks.replaced`."""

import json

import factbench


def delete_replaced() -> list[int]:
    """Of a board's rows with one setup, only the newest stays. A row holds the newest run of each seed."""
    kept: set[int] = set()
    for board in factbench.leaderboard():
        newest = {}
        for row in sorted(board["rows"], key=lambda row: max(row["runs"])):
            setup = [row["system"], row["preset"], row["options"], row["rerank"], row["samples"]]
            newest[json.dumps(setup, sort_keys=True)] = row["runs"]
        kept.update(*newest.values())
    replaced = [
        run["id"] for run in factbench.list_runs() if run["status"] == "done" and run["id"] not in kept
    ]
    if replaced:
        factbench.delete(replaced)
    return replaced


if __name__ == "__main__":
    print(f"Deleted {len(delete_replaced())} runs that newer ones replace.")
