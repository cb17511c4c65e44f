import io
import sys

from factbench.cli import main
from factbench.cli.curve_views import print_curves

FALLING = [(step, 100.0 - step) for step in range(1, 101)]


def lines_of(capsys, curves):
    print_curves(curves)
    return capsys.readouterr().out.splitlines()


def test_a_curve_is_drawn_under_its_phase_with_its_figures(capsys):
    *_, phase, nll, late = lines_of(capsys, {"tuning/nll": FALLING, "tuning/kl": [(50, 0.047), (100, 0.047)]})
    name, drawing, *figures = nll.split()
    assert phase.split() == ["tuning", "steps", "1", "to", "100"]
    assert (name, figures, len(nll)) == ("nll", ["99", "0", "0", "99"], 80)
    assert list(drawing) == sorted(drawing, reverse=True) and drawing[0] + drawing[-1] == "█▁"
    assert set(late.split()[1]) == {"▁"} and late.index("▁") > nll.index("█") + len(drawing) // 3


def test_hostile_names_and_values_are_harmless(capsys):
    curves = {
        "[/bold]\x1b[2J/:smile:\n": [(1, 1.0), (2, None), (3, 2.0)],
        "x" * 300: [(-(2**63), -1.7e308), (2**63 - 1, 1.7e308)],
        "/": [(0, None)],
    }
    lines = lines_of(capsys, curves)
    text = "\n".join(lines)
    assert "[/bold]\\x1b[2J" in text and ":smile:\\n" in text and "\x1b" not in text
    assert "▁!" in text and "!█" in text and "! marks NaN" in text and "-1.7e+308" in text
    assert max(map(len, lines)) <= 80


def test_a_terminal_that_is_not_utf8_gets_ascii(monkeypatch):
    terminal = io.TextIOWrapper(io.BytesIO(), encoding="latin-1", write_through=True)
    monkeypatch.setattr(terminal, "isatty", lambda: True)
    monkeypatch.setattr(sys, "stdout", terminal)
    main.callback()
    print_curves({"tuning/β": FALLING})
    assert b"#*" in terminal.buffer.getvalue() and terminal.buffer.getvalue().isascii()
