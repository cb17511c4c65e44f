site_name: factbench
site_dir: build/manual
hooks: [docs/site_layout.py]
watch: [README.md, CHANGELOG.md]
use_directory_urls: false # so that pages also open from disk

theme:
  name: readthedocs
  highlightjs: false # it would be fetched from the web
extra_css: [docs/site.css]

markdown_extensions:
  - toc: { permalink: true }

validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn

nav:
  - Home: README.md
  - Guides:
      - docs/guides/check-a-rag-log.md
      - docs/guides/compare-summaries.md
      - docs/guides/reproduce-a-table.md
      - docs/guides/write-a-plugin.md
  - Using it:
      - docs/glossary.md
      - docs/commands.md
      - docs/python.md
      - docs/leaderboard.md
      - docs/gates.md
      - docs/report.md
      - docs/sweeps.md
      - docs/storage.md
  - Data:
      - docs/datasets.md
      - docs/logs.md
      - docs/corpora.md
      - docs/ragtruth.md
  - Judges:
      - docs/checking.md
      - docs/grounded.md
      - docs/relations.md
      - docs/models.md
      - docs/rating.md
  - Scores:
      - docs/metrics.md
      - docs/faithful.md
      - docs/statistics.md
      - docs/identity.md
  - Systems:
      - docs/language-models.md
      - docs/systems.md
      - docs/table-systems.md
      - docs/ced.md
  - Findings:
      - docs/results.md
      - docs/tables.md
      - docs/performance.md
  - Extending:
      - docs/plugins.md
      - docs/api.md
      - docs/development.md
      - CHANGELOG.md
