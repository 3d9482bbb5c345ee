import numpy as np
import pandas as pd

from gazelab.formats.essays import read_essays
from gazelab_ui.shell import file_dialogs
from tests.ui.driving import click, open_window, settle


def test_a_user_trains_stops_resumes_and_scores(qtbot, sample, tmp_path, monkeypatch):
    window = open_window(qtbot, sample)
    failures = []
    window.workspace.failed.disconnect()
    window.workspace.failed.connect(failures.append)
    window.workspace.go("Train")
    screen = window.screens["Train"]
    page, scoring = screen.training, screen.scoring
    page.form.model.setCurrentText("self-attention")

    click(page, "Train")
    click(page, "Stop")  # it takes effect when the first epoch has been saved
    settle(qtbot, window)
    assert page.status.text().startswith("Stopped") and not page.form.folder.exists()

    click(page, "Resume")
    said = []
    window.workspace.jobs[-1].stepped.connect(lambda _: said.append(page.status.text()))
    settle(qtbot, window)
    assert any("dev QWK" in text and "left" in text for text in said)
    assert list(page.curves.epochs) == ["1", "2"]
    assert screen.agreement.isVisible() and "simulated gaze" in screen.agreement.notes.toPlainText()
    assert screen.agreement.matrix.confusion.counts.shape == (6, 6)
    assert screen.agreement.matrix.confusion.essays == 6
    assert not screen.agreement.grab().isNull()

    window.workspace.go("Train", "Scoring")
    scoring.text.setPlainText("School should start later. <b>Teenagers</b> need their sleep.")
    click(scoring, "Score this essay")
    settle(qtbot, window)
    (predicted,) = scoring.essay.heatmaps.heatmaps
    assert predicted.title == "PREDICTED dwell time" and "SIMULATED" in predicted.subtitle
    assert 1 <= scoring.scores.frame["Score"].item() <= 6
    scoring.essay.view.setCurrentText("Attention on sentences")
    settle(qtbot, window)
    assert np.isclose(scoring.essay.heatmaps.heatmaps[0].values[[0, -1]].sum(), 100)

    monkeypatch.setattr(file_dialogs, "choose_file", lambda *_: sample / "essays.tsv")
    monkeypatch.setattr(file_dialogs, "choose_output", lambda *_: tmp_path / "scores.csv")
    scoring.essay.view.setCurrentText("Predicted gaze: skip")
    click(scoring, "Import essays…")
    settle(qtbot, window)
    assert [heatmap.title for heatmap in scoring.essay.heatmaps.heatmaps] == ["PREDICTED skip", "Recorded skip"]
    click(scoring, "Save…")
    settle(qtbot, window)
    assert len(pd.read_csv(tmp_path / "scores.csv")) == len(read_essays(sample / "essays.tsv"))

    (tmp_path / "class.csv").write_text("id,text,grade\na,School should start later.,B+\n", encoding="utf-8")
    monkeypatch.setattr(file_dialogs, "choose_file", lambda *_: tmp_path / "class.csv")
    scoring.prompt.setCurrentText("2")
    click(scoring, "Import essays…")
    settle(qtbot, window)
    assert scoring.scores.frame[["Essay", "Prompt"]].to_numpy().tolist() == [["a", "2"]]
    assert not failures


def test_with_nothing_chosen_the_screen_says_what_it_needs(qtbot):
    window = open_window(qtbot)
    window.workspace.failed.disconnect()
    window.workspace.go("Train")
    with qtbot.waitSignal(window.workspace.failed) as failure:
        click(window.screens["Train"].training, "Train")
    assert failure.args == ["Choose a table of scored essays, or open a study."]
