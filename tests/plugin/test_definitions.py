from pathlib import Path

import factbench
from factbench.plugin.definitions import Definition, definition
from factbench.plugin.registry import Registry

PLUGIN = '''
import factbench

class Shouting(factbench.Metric):
    """The share of letters
    that are capitals.

    Digits do
    not count.
    """
    name = "shouting"

    def measure(self, predictions, context):
        return [0] * len(predictions)

@factbench.hookimpl
def factbench_metrics():
    return [Shouting]
'''


def test_a_definition_is_the_metric_s_docstring_by_paragraphs():
    Path("shouting.py").write_text(PLUGIN)
    (registry := Registry(points=())).add_file(Path("shouting.py"))
    expected = Definition("The share of letters that are capitals.", ("Digits do not count.",))
    assert definition("shouting", registry) == expected


def test_every_name_has_something_to_show():
    assert "not installed" in definition("gone").summary
    assert definition("picky") == definition("spotted") == Definition("Its plugin gives no definition.")
    assert "people rated" in definition("human").summary


def test_each_built_in_metric_says_how_to_read_it():
    for metric in factbench.list_plugins("metrics")["metrics"]:
        if metric["package"] == "factbench":
            summary, details = definition(metric["name"])
            assert summary == metric["description"] and len(summary) <= 80 and details
