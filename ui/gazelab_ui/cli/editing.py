"""Commands that add recordings to a study and correct them."""

import typer

commands = typer.Typer()
