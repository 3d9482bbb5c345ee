"""Put scenes and questions to the people in the room, and take only the answers that were on offer."""

from collections.abc import Callable
from typing import TypeVar

from gazelab.domain.errors import GazelabError, describe
from gazelab.domain.intents import Command, Intent, Override, Pointer
from gazelab.domain.scenes import Decision, Scene, Status
from gazelab.domain.stage import Stage

T = TypeVar("T")

TICK_S = 0.03

_CONFIRMATIONS = {
    Command.STOP: "Stop the session? Every finished essay is saved, and you can resume it later.",
    Command.SKIP: "Skip this essay? This reader will not be shown it again.",
    Command.REPEAT: "Show this essay again from the start? The new reading will be flagged as a rereading.",
}


class Interrupt(Exception):
    """The operator has chosen to skip, repeat or stop."""

    def __init__(self, command: Command) -> None:
        self.command = command


class Desk:
    def __init__(self, stage: Stage) -> None:
        self.stage = stage
        self.on_pointer: Callable[[Pointer], None] = lambda pointer: None
        self._offered: tuple[Command, ...] = ()

    def show(self, scene: Scene, phase: str, *commands: Command, tracker_keys: bool = False) -> None:
        """Begin a step. Stopping is always on offer."""
        self._offered = tuple(dict.fromkeys((*commands, Command.STOP)))
        self.stage.forget()
        self.stage.tell(Status(phase, self._offered, tracker_keys))
        self.stage.show(scene)

    def wait(self, timeout_s: float = TICK_S) -> Intent | None:
        intent = self.stage.wait(timeout_s)
        while isinstance(intent, Pointer):
            self.on_pointer(intent)
            intent = self.stage.wait(0)
        if isinstance(intent, Override):
            return intent if Command.OVERRIDE in self._offered and intent.reason.strip() else None
        if isinstance(intent, Command):
            return intent if intent in self._offered and intent is not Command.OVERRIDE else None
        return intent

    def ask(self, text: str, *choices: Command, fault: bool = True) -> Command | Override:
        """Wait for the operator's choice. Skipping, repeating and stopping raise Interrupt."""
        choices = tuple(dict.fromkeys((*choices, Command.STOP)))
        self.show(Decision(text, choices, fault), "Waiting for you", *choices)
        while not isinstance(choice := self.wait(), Command | Override):
            pass
        if choice in _CONFIRMATIONS:
            raise Interrupt(choice)
        return choice

    def hold(self, command: Command) -> None:
        """Pause, or have a drastic command confirmed. If this returns, the step that it broke into goes on."""
        if command is Command.PAUSE:
            self.ask("Paused.", Command.PROCEED, fault=False)
        elif command in _CONFIRMATIONS:
            self.ask(_CONFIRMATIONS[command], Command.PROCEED, command, fault=False)

    def persist(self, write: Callable[[], T]) -> T:
        """Keep trying, with the operator's help, until the disk takes it."""
        while True:
            try:
                return write()
            except OSError as error:
                cause = f"The study's disk cannot be written to. {describe(error)}"
            except GazelabError as error:
                if not isinstance(error.__cause__, OSError):
                    raise
                cause = str(error)
            advice = "Free some space, then try again. If you stop instead, the essay in hand may be lost."
            self.ask(f"{cause} {advice}", Command.RETRY)
