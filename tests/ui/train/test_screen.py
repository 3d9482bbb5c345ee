import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QFileDialog

from gazelab.domain.columns import NO_COLUMN, ColumnMapping
from gazelab.domain.errors import GazelabError
from gazelab.formats.essays import read_essays
from gazelab.formats.tables.writer import write_table
from gazelab.workflows.train.corpus import load_corpus
from gazelab_ui.shell import file_dialogs
from gazelab_ui.shell.column_picker import ColumnPicker
from tests.made_essays import criteria_table, made_essays
from tests.made_up_essays import training_data, write_essays
from tests.ui.driving import answer_next_dialog, click, open_window, settle, shown, type_into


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
    for name, save in (("curves", page.curves.save), ("matrix", screen.agreement.save)):
        monkeypatch.setattr(file_dialogs, "choose_output", lambda *_, name=name: tmp_path / f"{name}.png")
        save.menu().actions()[0].trigger()
    assert len(pd.read_csv(tmp_path / "curves-plot-data.csv")) == sum(map(len, page.curves.epochs.values()))
    assert pd.read_csv(tmp_path / "matrix-plot-data.csv")["essays"].sum() == 6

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
    click(shown(scoring, QDialog), "Score")
    settle(qtbot, window)
    assert [heatmap.title for heatmap in scoring.essay.heatmaps.heatmaps] == ["PREDICTED skip", "Recorded skip"]
    click(scoring, "Save…")
    settle(qtbot, window)
    assert len(pd.read_csv(tmp_path / "scores.csv")) == len(read_essays(sample / "essays.tsv"))
    assert not failures


def test_a_table_is_scored_under_the_columns_chosen_and_never_saved_over(qtbot, gazelab, tmp_path, monkeypatch):
    write_essays(tmp_path / "marked.tsv", training_data(sport=0).train)
    gazelab("train", "--essays", "marked.tsv", "--model", "kernel", "-o", "model")
    window, failures = open_window(qtbot), []
    window.workspace.failed.disconnect()
    window.workspace.failed.connect(failures.append)
    window.workspace.go("Train", "Scoring")
    window.screens["Train"].open_model(tmp_path / "model")
    settle(qtbot, window)
    scoring = window.screens["Train"].scoring
    (tmp_path / "class.csv").write_text("id,pupil,work,grade\n1,a,School should start later.,B+\n", encoding="utf-8")
    monkeypatch.setattr(file_dialogs, "choose_file", lambda *_: tmp_path / "class.csv")
    scoring.prompt.setCurrentText("music")
    click(scoring, "Import essays…")
    settle(qtbot, window)
    shown(scoring, ColumnPicker).boxes["id"].setCurrentText("pupil")
    click(shown(scoring, QDialog), "Score")
    settle(qtbot, window)
    assert scoring.scores.frame[["Essay", "Prompt"]].to_numpy().tolist() == [["a", "music"]]
    assert "1 of 1 essays are flagged" in scoring.warnings.text() and "far shorter" in scoring.remarks.text()
    flags = list(scoring.scores.frame).index("Flags")
    assert scoring.scores.columnViewportPosition(flags + 1) < scoring.scores.viewport().width()
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / "class.csv"), ""))
    answer_next_dialog("OK")
    click(scoring, "Save…")
    settle(qtbot, window)
    assert "School should" in (tmp_path / "class.csv").read_text(encoding="utf-8")
    assert not failures


def test_several_scores_are_learned_for_pooled_prompts_and_each_is_shown(qtbot, tmp_path):
    write_table(criteria_table(), tmp_path / "essays.csv")
    window = open_window(qtbot)
    window.workspace.go("Train")
    screen = window.screens["Train"]
    screen.training.form.essays.set_path(tmp_path / "essays.csv")
    settle(qtbot, window)
    type_into(screen.training.form.targets, "Overall, Word Choice", then=Qt.Key.Key_Tab)
    screen.training.form.pooling.setCurrentText("Pooled")
    click(screen.training, "Train")
    settle(qtbot, window)
    assert screen.agreement.prompts.frame["Score"].tolist() == ["Overall", "Word Choice"]
    window.workspace.go("Train", "Scoring")
    screen.scoring.text.setPlainText(made_essays(1, seed=5)[0].text)
    click(screen.scoring, "Score this essay")
    settle(qtbot, window)
    assert screen.scoring.criteria.isVisible() and list(screen.scoring.criteria.frame) == ["", "Overall", "Word Choice"]
    assert "new prompt" in screen.scoring.warnings.text()
    assert list(screen.scoring.scores.frame) == ["Essay", "Overall", "Flags", "Low", "High", "Word Choice", "Prompt"]
    unpainted = screen.scoring.essay.text  # the model has no gaze to paint
    assert unpainted.isVisible() and unpainted.toPlainText() == made_essays(1, seed=5)[0].text


def test_the_form_asks_for_a_doubtful_column_and_trains_on_the_one_chosen(qtbot, tmp_path):
    rows = "".join(f"e{n},Otters hold hands {n} times a day.,{8 + n},{1 + n / 2}\n" for n in range(4))
    (tmp_path / "years.csv").write_text(f"id,text,grade,Overall\n{rows}", encoding="utf-8")
    (tmp_path / "plain.csv").write_text(f"id,text,age,score\n{rows}", encoding="utf-8")
    window = open_window(qtbot)
    window.workspace.go("Train")
    form = window.screens["Train"].training.form
    form.essays.set_path(tmp_path / "years.csv")
    settle(qtbot, window)
    assert form.columns.isVisible() and "school years" in form.columns.doubt.text()
    with pytest.raises(GazelabError, match="school years"):
        load_corpus(form.files())
    form.columns.boxes["score"].setCurrentText("Overall")
    assert [essay.score for essay in load_corpus(form.files()).essays] == [1, 1.5, 2, 2.5]

    form.essays.set_path(tmp_path / "plain.csv")
    settle(qtbot, window)
    assert form.columns.boxes["score"].currentText() == "score"
    assert form.files().columns == ColumnMapping("id", NO_COLUMN, "text", None)  # not a trait


def test_with_nothing_chosen_the_screen_says_what_it_needs(qtbot):
    window = open_window(qtbot)
    window.workspace.failed.disconnect()
    window.workspace.go("Train")
    with qtbot.waitSignal(window.workspace.failed) as failure:
        click(window.screens["Train"].training, "Train")
    assert failure.args == ["Choose a table of scored essays, or open a study."]
