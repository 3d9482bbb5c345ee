"""What a study holds, and what it gives."""

import pandas as pd


def contents(folder):
    """Every file but the locks, to compare before and after."""
    files = (path for path in folder.rglob("*") if path.is_file() and path.suffix != ".lock")
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def reported(gazelab, source, *options):
    """The table that `gazelab report` writes."""
    path = source.parent / "reported.tsv"
    gazelab("report", source, *options, "-o", path)
    return pd.read_csv(path, sep="\t", na_values=".", dtype={"ESSAY_ID": str})
