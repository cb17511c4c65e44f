"""A hook for MkDocs. It lays the site out like the repository, so that the same links work in both."""

from pathlib import Path

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files

ROOT = Path(__file__).parent.parent
_BESIDE_THE_DOCS = (
    "README.md",
    "CHANGELOG.md",
    "LICENSE",
    "examples/*.jsonl",
    "examples/*.py",
    "examples/*.ipynb",
)


def on_files(files: Files, config: MkDocsConfig) -> Files:
    of_theme = [file for file in files if file.src_dir != config.docs_dir]
    paths = (
        path
        for pattern in (*_BESIDE_THE_DOCS, "docs/**/*.md", "docs/*.png", "docs/*.css")
        for path in ROOT.glob(pattern)
    )
    own = (
        File(path.relative_to(ROOT).as_posix(), str(ROOT), config.site_dir, config.use_directory_urls)
        for path in sorted(paths)
    )
    return Files([*of_theme, *own])
