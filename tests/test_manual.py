"""The manual's ```sh and ```python blocks need only the sample, and are run as written, a page at a time."""

import re
import shlex
import shutil
from contextlib import chdir
from pathlib import Path

import pytest
import typer.main

from gazelab_ui.cli import app, main

ROOT = Path(__file__).parents[1]
PAGES = sorted((ROOT / "docs").glob("*.md"))


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE)


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    folder = tmp_path_factory.mktemp("manual") / "demo"
    with pytest.MonkeyPatch.context() as patch, pytest.raises(SystemExit) as stop:
        patch.setenv("XDG_CACHE_HOME", str(folder.parent))
        main(["demo", "-o", str(folder)])
    assert stop.value.code == 0
    return folder


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "sh")], ids=lambda page: page.stem)
def test_a_pages_commands_run_and_write_what_they_name(page, demo, gazelab, tmp_path):
    shutil.copytree(demo, tmp_path / "demo")
    for line in "".join(blocks(page, "sh")).replace("\\\n", " ").splitlines():
        program, *arguments = shlex.split(line, comments=True)
        assert program == "gazelab"
        gazelab(*arguments)
        assert "-o" not in arguments or (tmp_path / arguments[arguments.index("-o") + 1]).exists()


def test_the_python_example_runs(tmp_path):
    [example] = blocks(ROOT / "docs/command-line.md", "python")
    with chdir(tmp_path):
        exec(example, {})
    assert (tmp_path / "scorer/model.json").is_file()


def test_every_command_is_listed():
    listed = re.findall(r"^\| `gazelab ([\w-]+)", (ROOT / "docs/command-line.md").read_text("utf-8"), re.MULTILINE)
    assert sorted(listed) == sorted(typer.main.get_command(app).commands)


@pytest.mark.parametrize("page", [*ROOT.glob("*.md"), *PAGES], ids=lambda page: page.stem)
def test_links_lead_somewhere(page):
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / name if name else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]
