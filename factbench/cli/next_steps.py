"""The commands that are worth trying after another."""

import shlex
from collections.abc import Mapping

from factbench.cli.parameters import chosen_database
from factbench.cli.printing import print_line
from factbench.support.text import one_line


def command(*words: str | int) -> str:
    """On the database that this command was given."""
    database = chosen_database()
    return one_line(shlex.join(["factbench", *map(str, words), *(["--db", database] if database else [])]))


def print_next(steps: Mapping[str, str]) -> None:
    """`steps` says what each command gives. That is a comment, so a whole line can be pasted into a shell."""
    width = max(map(len, steps))
    print_line("\nNext", "bold")
    for typed, gives in steps.items():
        print_line(f"  {typed:{width}}  # {gives}")
