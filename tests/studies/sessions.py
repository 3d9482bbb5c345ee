"""Sessions, written as a recording writes them."""

from gazelab.domain.conditions import Conditions
from gazelab.domain.page import Screen
from gazelab.domain.reader import Profile
from gazelab.store.session import session_folder
from gazelab.store.session_writer import SessionWriter

_SCREEN, _PROFILE = Screen(), Profile()


def begin(study, reader_id="R1", source="eyelink", order=None, screen=_SCREEN, profile=_PROFILE):
    order = order or [essay.id for essay in study.essays]
    folder = session_folder(study.folder, reader_id)
    return SessionWriter.begin(folder, source, order, screen, profile, Conditions.of(study))
