"""The functions behind the commands. Each returns what `--format json` prints."""
