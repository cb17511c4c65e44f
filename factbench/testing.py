"""The contract's tests, for a plugin's own pytest suite."""

from typing import Any

from factbench.api.authoring import check_plugin

__all__ = ["assert_conforms"]


def assert_conforms(target: Any, **arguments: Any) -> None:
    """Fail, and say what to change, unless `factbench.check_plugin` passes with these arguments."""
    __tracebackhide__ = True
    failures = [
        f"{plugin['name']}, {check['name']}: {check['message']}"
        for plugin in check_plugin(target, **arguments)["plugins"]
        for check in plugin["checks"]
        if check["outcome"] == "failed"
    ]
    if failures:
        raise AssertionError("\n".join(failures))
