"""Which line of a page each fixation belongs to, when the recorded gaze has drifted up or down.

A hidden Markov model walks over the lines. Readers mostly stay on a line, and move to the next one with a long
leftward saccade. A fixation's height is its line's, plus a drift that varies smoothly over the page, plus noise
that carries over from the fixation before. Lines and drift are estimated in turn, from several first guesses,
then again from guesses near the best. The one that explains the trial best wins.

Every length is in line spacings, so any layout will do.
"""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

_ROUNDS = 2  # of estimating lines and drift, for each set of guesses
_FIRST_OFFSETS = (-0.5, 0.0, 0.5)
_ROUGH_OFFSETS = (-1.0, 1.0)
_CARRY_OVER = 0.7  # the share of one fixation's noise that the next usually inherits, after a short saccade
# Under a rough guess, only the saccades say which line a fixation is on.
_ROUGH_CARRY_OVER, _ROUGH_SCATTER, _ROUGH_JUMP_RATE = 0.95, 1.0, 1e-5
_FIRST_NOISE, _LEAST_NOISE = 0.14, 0.07
_STRAY_SHARE, _LEAST_SCATTER = 0.02, 0.35  # fixations that owe nothing to the one before, as around a blink
_SWEEP = 0.98  # the chance that a long leftward saccade goes to the next line
_FIRST_JUMP_RATE = 0.002  # of changing line without a return sweep
_JUMP_CHOICES = 6  # about what the relative chances of a step's jumps add up to
_WHOLE_LINE = 12.0  # the log odds in favour of a guess in which one more line is read
_OTHER_START = 0.4  # the chance of starting on any one line but the first, relative to the first
_OFFSET_SD, _TILT_SD, _BEND_SD = 0.5, 0.4, 0.22  # how large each kind of drift is expected to be
_OFF_TEXT_Y, _OFF_TEXT_X, _FAR = 1.25, 4.0, 10.0
_EVIDENCE_SHARE = 0.2  # fixations are not independent, so a guess's lead in likelihood overstates its lead


@dataclass(frozen=True, eq=False)
class TextLines:
    """A page's lines from the top, read from left to right."""

    middle: Floats
    left: Floats
    right: Floats


@dataclass(frozen=True, eq=False)
class LineAssignment:
    line: NDArray[np.int64]  # an index into the lines
    off_text: NDArray[np.bool_]
    certainty: Floats  # the probability of that line


@dataclass(frozen=True, eq=False)
class _Guesses:
    """The first axis of each array runs over the guesses."""

    drift: Floats  # (guess, fixation, line)
    noise: Floats
    jump_rate: Floats
    log_prior: Floats
    carry_over: Floats
    scatter: Floats  # of a stray fixation about its line


def assign_lines(x: Floats, y: Floats, lines: TextLines) -> LineAssignment:
    # Beyond this, one wild position is as good as another, and the sums stay finite.
    x, y = (
        x.clip(lines.left.min() - _FAR, lines.right.max() + _FAR),
        y.clip(lines.middle[0] - _FAR, lines.middle[-1] + _FAR),
    )
    page = _Page(x, y, lines)
    guesses, posterior, evidence = page.settle(page.first_guesses())
    guesses, posterior, evidence = page.settle(page.near(guesses, int(evidence.argmax())))
    best = evidence.argmax()
    line, each = posterior[best].argmax(1), np.arange(len(x))
    weights = np.exp(_EVIDENCE_SHARE * (evidence - evidence[best]))
    steady_y = y - guesses.drift[best, each, line]
    off_text = (np.abs(steady_y[:, None] - lines.middle).min(1) > _OFF_TEXT_Y) | (page.overshoot.min(1) > _OFF_TEXT_X)
    return LineAssignment(line, off_text, weights @ posterior[:, each, line] / weights.sum())


def _heavy_tailed(error: Floats, scale: Floats | float) -> Floats:
    """Student's density with 5 degrees of freedom."""
    base = 1 + (error / scale) ** 2 / 5
    return 0.38 / (scale * base * base * base)


def _rising(value: Floats, middle: float, width: float) -> Floats:
    return 0.5 + 0.5 * np.tanh((value - middle) / (2 * width))


def _wander(error: Floats) -> tuple[float, float]:
    """A trial's own carry-over and scatter. The usual carry-over counts for as much as 20 fixations."""
    size = max(1.48 * np.median(np.abs(error)), _LEAST_NOISE)
    scaled = (error / size).clip(-2.5, 2.5)
    carry_over = (scaled[1:] @ scaled[:-1] + 20 * _CARRY_OVER) / (scaled @ scaled + 20)
    return max(carry_over, 0), max(2 * size, _LEAST_SCATTER)


def _bumps(position: Floats, count: int) -> Floats:
    """Smooth bumps spread over 0 to 1, whose squares add up to 1 everywhere."""
    bumps = np.exp(-(((position.clip(0, 1)[:, None] - np.linspace(0, 1, count)) * (count - 1)) ** 2))
    return bumps / np.linalg.norm(bumps, axis=1, keepdims=True)


class _Page:
    """What is fixed about one page's reading. Step t leads from fixation t to fixation t + 1."""

    def __init__(self, x: Floats, y: Floats, lines: TextLines) -> None:
        self.x, self.y, self.lines = x, y, lines
        self.height = y[:, None] - lines.middle  # (fixation, line)
        self.overshoot = np.maximum(lines.left - x[:, None], x[:, None] - lines.right).clip(0)
        self.on_line = 0.02 + np.exp(-0.5 * (self.overshoot / 1.2) ** 2)
        self.width = max(lines.right.max() - lines.left.min(), 2.0)
        length = np.abs(np.diff(x)) / max(self.width, 10.0)
        self.fading = np.exp(-length / 2)  # of what is carried over each step
        self.spread = 1 + 1.5 * length.clip(max=1)  # of the noise, after each step
        self.usual_moves, self.jumps = self._moves(length)
        self.parts = np.eye(4)[(4 * (x - lines.left.min()) / self.width).clip(0, 3).astype(int)]  # (fixation, quarter)
        self.shapes = self._drift_shapes()

    def _moves(self, length: Floats) -> tuple[Floats, Floats]:
        """(step, from, to): the chances of staying or sweeping, and the relative chances of any other move."""
        index = np.arange(len(self.lines.middle))
        down = index - index[:, None]
        forward = (np.diff(self.x)[:, None] / (self.lines.right - self.lines.left).clip(2))[:, :, None]
        sweep, sweep_back = _SWEEP * _rising(-forward, 0.45, 0.06), 0.4 * _rising(forward, 0.5, 0.08)
        usual = (down == 0) * (1 - sweep - sweep_back) + (down == 1) * sweep + (down == -1) * sweep_back
        return usual, (down != 0) / np.abs(down).clip(1) * (1 + 8 * length.clip(max=0.5))[:, None, None]

    def _drift_shapes(self) -> Floats:
        """(fixation, line, shape): the drift is a sum of these, with weights of about 1, now and then far more."""
        across = ((self.x - self.lines.left.min()) / self.width).clip(-0.1, 1.1)
        depth = self.lines.middle - self.lines.middle[0]
        down = depth / max(depth[-1], 8.0)
        u, v = np.broadcast_arrays(2 * across[:, None] - 1, 2 * (down - down.mean()))
        plane = np.stack([np.full(u.shape, _OFFSET_SD), _TILT_SD * u, _TILT_SD * v, _BEND_SD * u * v], axis=2)
        sideways = _bumps(across, 5)
        bends = np.einsum("ta,lb->tlab", sideways, _bumps(down, 4)).reshape(*u.shape, -1)
        columns = np.broadcast_to(sideways[:, None], (*u.shape, 5))
        return np.concatenate([plane, _BEND_SD * columns, _BEND_SD * bends], axis=2)

    def first_guesses(self) -> _Guesses:
        """Several offsets, and a stretch that lays the gaze over the whole text; all tilted as the saccades are."""
        dx, dy = np.diff(self.x), np.diff(self.y)
        reading = (dx > 0.3) & (dx < self.width / 2) & (np.abs(dy) < 0.6)
        slope = dy[reading].sum() / (dx[reading].sum() + self.width)
        tilt = slope * (self.x - np.median(self.x))
        middle = self.lines.middle
        top, bottom = np.quantile(self.y - tilt, [0.03, 0.97])
        stretch = np.interp(middle, middle[[0, -1]], [top - middle[0], bottom - middle[-1]]).clip(-3, 3)
        by_line = np.stack(np.broadcast_arrays(*_FIRST_OFFSETS, stretch, stretch, *_ROUGH_OFFSETS))
        each, rough = np.ones(len(by_line)), np.arange(len(by_line)) > len(_FIRST_OFFSETS)
        drift = tilt[:, None] + by_line[:, None]
        carry_over = np.where(rough, _ROUGH_CARRY_OVER, _CARRY_OVER)
        scatter = np.where(rough, _ROUGH_SCATTER, _LEAST_SCATTER)
        jump_rate = np.where(rough, _ROUGH_JUMP_RATE, _FIRST_JUMP_RATE)
        return _Guesses(drift, _FIRST_NOISE * each, jump_rate, 0 * each, carry_over, scatter)

    def near(self, guesses: _Guesses, best: int) -> _Guesses:
        """One guess, and the ways in which it is most often wrong: a line out at the top, the bottom, or both."""
        ramp = np.linspace(0, 1, len(self.lines.middle))
        slips = np.stack([ramp, 1 - ramp, np.ones(len(ramp))])
        slips = np.concatenate([0 * slips[:1], slips, -slips])
        copies = _Guesses(*(values[[best] * len(slips)] for values in vars(guesses).values()))
        return replace(copies, drift=copies.drift + slips[:, None])

    def settle(self, guesses: _Guesses) -> tuple[_Guesses, Floats, Floats]:
        """Estimate lines and drift in turn. Returns the improved guesses, and their `_posterior`."""
        for _ in range(_ROUNDS):
            each = zip(guesses.drift, guesses.noise, self._posterior(guesses)[0], strict=True)
            guesses = _Guesses(*map(np.array, zip(*(self._refit(*own) for own in each), strict=True)))
        posterior, evidence = self._posterior(guesses)
        return guesses, posterior, evidence + _WHOLE_LINE * self._lines_read(posterior)

    def _lines_read(self, posterior: Floats) -> Floats:
        """How much of the text each guess takes to have been looked at. Readers seldom pass over a whole line."""
        looks = np.einsum("gtl,tp->glp", posterior, self.parts)
        return looks.clip(max=1).mean(2).sum(1)

    def _posterior(self, guesses: _Guesses) -> tuple[Floats, Floats]:
        """The probabilities (guess, fixation, line), and each guess's log evidence: the forward-backward method."""
        error = (self.height - guesses.drift).swapaxes(0, 1)  # (fixation, guess, line)
        stray = _heavy_tailed(error, guesses.scatter[:, None])
        carry_over = self.fading[:, None] * guesses.carry_over
        surprise = error[1:, :, None, :] - carry_over[:, :, None, None] * error[:-1, :, :, None]
        scale = (self.spread[:, None] * guesses.noise)[:, :, None, None]
        steps = (1 - _STRAY_SHARE) * _heavy_tailed(surprise, scale) + _STRAY_SHARE * stray[1:, :, None, :]
        moves = self.usual_moves[:, None] + self.jumps[:, None] * guesses.jump_rate[:, None, None]
        steps *= moves * self.on_line[1:, None, None, :]

        forward, backward = np.empty_like(error), np.ones_like(error)
        totals = np.empty((*error.shape[:2], 1))
        reached = stray[0] * self.on_line[0] * np.where(np.arange(error.shape[2]) == 0, 1, _OTHER_START)
        for t in range(len(error)):
            if t:
                reached = (forward[t - 1, :, None] @ steps[t - 1])[:, 0]
            totals[t] = reached.sum(1, keepdims=True)
            forward[t] = reached / totals[t]
        for t in range(len(error) - 1, 0, -1):
            backward[t - 1] = (steps[t - 1] @ backward[t, :, :, None])[:, :, 0] / totals[t]
        return (forward * backward).swapaxes(0, 1), np.log(totals).sum((0, 2)) + guesses.log_prior

    def _refit(self, drift: Floats, noise: float, posterior: Floats) -> tuple[Floats | float, ...]:
        """One guess's next fields, by robust ridge regression of the heights, less what they inherit, on the shapes."""
        each, line = np.arange(len(self.x)), posterior.argmax(1)
        carry_over, spread = np.append(0, _CARRY_OVER * self.fading)[:, None], np.append(2, self.spread)[:, None]
        columns = np.column_stack([self.height[each, line], drift[each, line], self.shapes[each, line]])
        columns = (columns - carry_over * np.roll(columns, 1, axis=0)) / spread
        height, fitted, shapes = columns[:, 0], columns[:, 1], columns[:, 2:]
        weights = np.zeros(shapes.shape[1])
        for _ in range(3):
            trusted = shapes.T * (6 / (5 * noise**2 + (height - fitted) ** 2) * posterior[each, line])
            weights = np.linalg.solve(trusted @ shapes + np.diag(6 / (5 + weights**2)), trusted @ height)
            fitted = shapes @ weights
        typical = 1.38 * np.median(np.abs(height - fitted))  # the scale of Student's density, from its median
        # Few fixations say little, so each estimate leans on its first value.
        noise = max((len(each) * typical + 10 * _FIRST_NOISE) / (len(each) + 10), _LEAST_NOISE)
        jumped = self.usual_moves[each[:-1], line[:-1], line[1:]] < 0.01
        jump_rate = (jumped.sum() / _JUMP_CHOICES + 100 * _FIRST_JUMP_RATE) / (len(each) + 100)
        drift, log_prior = self.shapes @ weights, -3 * np.log1p(weights**2 / 5).sum()
        return drift, noise, jump_rate, log_prior, *_wander((self.height - drift)[each, line])
