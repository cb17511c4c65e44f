"""The list of commands in `factbench --help`, by job."""

import click

from factbench.cli.failures import Commands

_JOBS = {
    "Check what a system wrote": ("check", "score", "inputs"),
    "Run a system": ("demo", "run", "sweep", "generate"),
    "Read the results": ("leaderboard", "show", "compare", "report"),
    "Get a second opinion": ("rescore", "rate", "audit"),
    "Manage runs and files": ("export", "import", "delete", "cache"),
    "Find and write plugins": ("list", "plugin"),
}


class CommandsByJob(Commands):
    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, self.commands))
        for job, names in _JOBS.items():
            with formatter.section(job):
                summaries = (self.commands[name].get_short_help_str(limit=200) for name in names)
                formatter.write_dl(list(zip((name.ljust(width) for name in names), summaries, strict=True)))
