"""Commands that rerun the papers' experiments."""

import typer

commands = typer.Typer()
