"""Finding the examples that a plugin fails on, so that they do not cost the rest."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from factbench.errors import PluginFault

Item = TypeVar("Item")
Result = TypeVar("Result")
_TRIES_BEFORE_GIVING_UP = 20


def attempt(
    work: Callable[[Sequence[Item]], Sequence[Result]], items: Sequence[Item], has_worked: bool = False
) -> tuple[list[Result | None], Exception | None]:
    """The results, `None` for each item that fails, and the first error.

    The error is raised if nothing works, unless `has_worked` says that the plugin is not simply broken.
    """
    try:
        return list(work(items)), None
    except PluginFault:
        raise
    except Exception as error:
        first_error = error
    survivors: list[int] = []
    for index, item in enumerate(items):
        try:
            work([item])
        except PluginFault:
            raise
        except Exception:
            if not (survivors or has_worked) and index + 1 >= min(len(items), _TRIES_BEFORE_GIVING_UP):
                raise first_error from None
        else:
            survivors.append(index)
    # Together again, since a result may depend on the other items, as factual_lift's does.
    results = dict(zip(survivors, work([items[i] for i in survivors]) if survivors else [], strict=True))
    return [results.get(index) for index in range(len(items))], first_error


def one_each(results: Any, expected: int, who: str, what: str) -> list[Any]:
    """A plugin's results as a list, once their number is right."""
    if isinstance(results, str | dict) or not hasattr(results, "__iter__"):
        raise PluginFault(f"{who} must return a list of {what}, not {type(results).__name__}.")
    results = list(results)
    if len(results) != expected:
        raise PluginFault(f"{who} returned {len(results)} {what} where {expected} were expected.")
    return results
