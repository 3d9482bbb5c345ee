"""Commands of the preference ranker."""

import typer

commands = typer.Typer()
