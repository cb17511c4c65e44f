"""Filling the templates. All that they show is escaped."""

from functools import cache
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from factbench.plugin.definitions import definition
from factbench.render import board_wording, numbers
from factbench.render.site.answers import is_judged
from factbench.render.site.glossary import INTERVAL
from factbench.support.text import counted, printable


class Pages:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._templates = Environment(
            loader=PackageLoader("factbench.render.site"),
            autoescape=True,
            undefined=StrictUndefined,
            finalize=_visible,
            trim_blocks=True,
            lstrip_blocks=True,
            auto_reload=False,
        )
        self._templates.globals |= {
            "wording": board_wording,
            "numbers": numbers,
            "counted": counted,
            "interval_meaning": INTERVAL,
            "is_judged": is_judged,
            "definition": cache(definition),
        }

    def write(self, name: str, template: str, **values: object) -> None:
        content = self._templates.get_template(template).render(values)
        (self._folder / name).write_text(content, encoding="utf-8")


def _visible(value: object) -> object:
    return printable(value) if isinstance(value, str) and not isinstance(value, Markup) else value
