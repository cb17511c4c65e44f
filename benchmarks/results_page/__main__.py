from pathlib import Path

from benchmarks.results_page.page import page

ROOT = Path(__file__).parents[2]
(ROOT / "docs/tables.md").write_text(page(ROOT / "results.db"), "utf-8")
