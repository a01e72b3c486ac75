"""A fight as one seat may see it. Whatever leaves the referee goes through here."""

from bisect import bisect
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import groupby, takewhile

from affray.analysis.best.advice import Advice, advise
from affray.analysis.progress import current_progress
from affray.encounter.encounter import stage_of
from affray.engine.copies import clone
from affray.engine.flow import chooser
from affray.engine.state import AnyFight
from affray.errors import AffrayError
from affray.referee.gm.maps import terrain_of
from affray.referee.live_fight import LiveFight, mark_hidden
from affray.referee.narration import Line, SavedLine, fighters_shown
from affray.referee.screen import Screen
from affray.referee.statuses import Status, status_of, winner_of
from affray.referee.steps import spelt_choices
from affray.referee.storage import log as kinds
from affray.referee.storage.log import NO_ENTRY, LogEntry, every_entry, is_superseded, standing
from affray.referee.storage.record import Record
from affray.referee.views.chances import Chance, chances
from affray.referee.views.maps import (
    Coverage,
    Destination,
    MapView,
    coverage,
    destinations,
    ground_of,
)
from affray.referee.views.menu import Menu
from affray.referee.views.options import Booking, Option, options_of, timeline_of
from affray.words import plural

_SAID_TO_PLAYERS = {
    kinds.UNDO: "The game master undoes a command",
    kinds.REDO: "The game master redoes a command",
    kinds.REROLL: "The game master asks for a reroll",
    kinds.AMEND: "The game master amends a post",
}


@dataclass(frozen=True)
class Board:
    """How a fight stands, as one seat sees it."""

    system: str
    round: int
    over: bool
    winner: str | None
    chooser: str | None
    choices: list[str]
    coming: list[str]  # whose turns follow
    fighters: list[Status]
    hash: str
    seed: int | None  # if there is one, the dice can be foreseen
    secret: str | None  # once it is revealed
    position: int | None  # the log's last entry. Not for players, who could count hidden ones
    waiting_for: str | None = None  # the chooser, unless that is left to "the game master"
    options: list[Option] = field(default_factory=list)  # one for each of the choices
    timeline: list[Booking] | None = None  # None unless the game has one
    map: MapView | None = None
    stage: str | None = None  # in a series, this fight's name
    next_stage: str | None = None  # and the next one's, for the game master
    question: str | None = None  # what the chooser must answer, such as an attack


@dataclass(frozen=True)
class Logged:
    """An entry as it is shown. Players get runs of them as one, with no number or command."""

    number: int | None
    kind: str
    undone: bool
    lines: list[Line]
    steps: list[str]
    about: int | None = None
    seat: str | None = None
    time: str | None = None


@dataclass(frozen=True)
class Excerpt:
    """The lines of one part of a fight, such as a post, a turn or a round."""

    lines: list[Line]
    board: Board  # as it was after the lines
    is_first: bool  # whether it opens the fight


class Viewer:
    """Reads a record for one seat, leaving out all that is hidden from it."""

    def __init__(self, record: Record, seat: str | None) -> None:
        self.record, self._own, live = record, record.own(seat), record.live_fight()
        self._now = live
        self._screen_now = Screen() if self._own is None else live.screen.for_player(self._own)

    @property
    def is_game_master(self) -> bool:
        return self._own is None

    def screen(self, then: LiveFight | None = None) -> Screen:
        """What is hidden from the seat, now or at an earlier moment `then`.

        What is hidden now is hidden in the past too, or the past would give it away.
        """
        now = self._now
        if self._own is None or then is None or then is now:
            return self._screen_now
        both = now.series.screen_in(then.series, now.screen) | then.screen
        return both.for_player(now.series.ids_in(then.series, self._own))

    def outlook(self) -> Hashable:
        """All that sets this seat's board apart. Seats with equal outlooks see the same one now."""
        own_posts = tuple(it.fighter for it in self._now.early if it.fighter in (self._own or ()))
        return self.is_game_master, self._screen_now, own_posts

    def board(self, number: int = NO_ENTRY, *, with_choices: bool = True) -> Board:
        """How the fight stood after an entry, or stands now.

        Not `with_choices`, it has no choices, options or question. On a map, those are slow.
        """
        setup, last, live = self.record.setup, self.record.last, self.record.live_fight(number)
        order, options = self.order(live), self.options(live) if with_choices else []
        stage, coming = stage_of(live.encounter), next(map(stage_of, live.stages_to_come), None)
        return Board(
            system=live.fight.system.name,
            round=live.fight.round,
            over=live.fight.over,
            winner=winner_of(live.encounter, live.fight),
            chooser=order[0] if order else None,
            choices=[option.command for option in options],
            coming=order[1:],
            fighters=self.fighters(live),
            hash=setup.hash,
            seed=setup.seed,
            secret=setup.secret if last.marks.revealed else None,
            position=last.number if self.is_game_master else None,
            waiting_for=order[0] if order and self._shows_chooser(live) else None,
            options=options,
            timeline=timeline_of(live.fight, self.screen(live)),
            map=ground_of(live.fight) if live.fight.ground.is_a_map else None,
            stage=stage.name if stage else None,
            next_stage=coming.name if coming and self.is_game_master else None,
            question=self.question(live) if with_choices else None,
        )

    def question(self, live: LiveFight) -> str | None:
        """What the chooser must answer, such as an attack. None in a plain turn."""
        if not self._shows_chooser(live):
            return None
        fight, screen, me = live.fight, self.screen(live), chooser(live.fight)
        if (asked := fight.system.question(fight, me)) is None:
            return None
        text = asked.withholding(screen.marks).sentence()
        is_open = set(fighters_shown(fight, asked, text)).isdisjoint(screen.hidden)
        return text if is_open else f"{me.name} must answer someone unseen."

    def order(self, live: LiveFight) -> list[str]:
        """The chooser's name, then those of the coming turns.

        While someone hidden chooses, the next fighter seems to.
        """
        fight, unseen = live.fight, self._unseen(live)
        order = [] if fight.over else [chooser(fight).id, *fight.order.coming(fight)]
        return [fight.fighters[each].name for each in dict.fromkeys(order) if each not in unseen]

    def choices(self, live: LiveFight) -> list[str]:
        """The legal commands. Empty if the chooser's numbers are hidden, as they would show."""
        unseen = self.screen(live).hidden
        return spelt_choices(self._as_seen(live), unseen) if self._shows_chooser(live) else []

    def options(self, live: LiveFight) -> list[Option]:
        """The same as data."""
        unseen = self.screen(live).hidden
        return options_of(self._as_seen(live), unseen) if self._shows_chooser(live) else []

    def reachable(self) -> list[Destination]:
        """The cells that the chooser can move to. Empty whenever `choices` is."""
        live = self.record.live_fight()
        terrain_of(live.fight)
        return destinations(live.fight) if self._shows_chooser(live) else []

    def area(self, command: str) -> Coverage:
        """What one of the chooser's commands would cover."""
        live = self.record.live_fight()
        if not self._shows_chooser(live):
            raise AffrayError("there is nobody choosing whose areas this seat can see")
        return coverage(live.fight, command, self._unseen(live))

    def menu(self) -> Menu | None:
        """The chooser's actions, for a screen to lay out. None whenever `choices` is empty."""
        live = self.record.live_fight()
        return Menu(live.fight, self._unseen(live)) if self._shows_chooser(live) else None

    def _as_seen(self, live: LiveFight) -> AnyFight:
        """The fight, in which on a map those who have been hidden since are hidden too."""
        screen = self.screen(live) | live.screen
        if not live.fight.ground.is_a_map or screen.hidden == live.screen.hidden:
            return live.fight
        fight = clone(live.fight)
        mark_hidden(fight, screen)
        return fight

    def _shows_chooser(self, live: LiveFight) -> bool:
        fight, screen = live.fight, self.screen(live)
        return not fight.over and chooser(fight).id not in (*screen.hidden, *screen.veiled)

    def is_up_to_date(self, number: int) -> bool:
        """Whether the seat has missed nothing that it may see, if it has seen up to this entry."""
        log = self.record.log
        if self.is_game_master or not 1 <= number <= len(log):
            return number == len(log)
        later = (entry for entry in every_entry(log, number + 1) if entry.kind != kinds.PARTIAL)
        return all(entry.state and not self.logged(entry).lines for entry in later)

    def chances(self) -> dict[str, Chance]:
        """Each command's chances. Empty while anything is hidden, which they would betray."""
        return {} if self.screen() else chances(self.record.live_fight().fight, self.is_game_master)

    def advice(self, effort: int | None) -> Advice:
        """The choices, ranked. Raises while anything is hidden from the seat."""
        live = self.record.live_fight()
        if self.screen():
            raise AffrayError("there are no hints for this seat", "Ask the game master.")
        if live.fight.over:
            raise AffrayError("the fight is over, so there is nothing to choose")
        return advise(live.fight, live.encounter.sides, effort, current_progress())

    def fighters(self, live: LiveFight) -> list[Status]:
        """The status of each fighter whom the seat can see."""
        unseen = self._unseen(live)
        return [self._status(live, me.id) for me in live.fight.fighters if me.id not in unseen]

    def _unseen(self, live: LiveFight) -> set[int]:
        in_reserve = (me.id for me in live.fight.fighters if me.in_reserve)
        return {*self.screen(live).hidden, *live.removed, *in_reserve}

    def _status(self, live: LiveFight, id: int) -> Status:
        fight, screen = live.fight, live.screen
        status = status_of(
            live.encounter, fight, fight.fighters[id], self.screen(live), live.series.serial(id)
        )
        marks = {"hidden": screen.hidden, "numbers hidden": screen.veiled}
        marks |= {"health hidden": screen.masked, "autoplay": live.autoplayed}
        said = [mark for mark, ids in marks.items() if id in ids and self.is_game_master]
        is_theirs = self._own is None or id in self._own
        said += [
            f"waiting to play: {'; '.join(it.steps)}"
            for it in live.early
            if it.fighter == id and is_theirs
        ]
        return replace(status, notes=status.notes + said)

    def saved_lines(self, entry: LogEntry) -> Iterator[SavedLine]:
        """The lines of an entry that the seat sees.

        The game master sees them all, with those that the players do not marked as hidden.
        """
        now, state = self._now, entry.state
        after = (
            now.series.screen_in(state.series, now.screen) | state.screen if state else now.screen
        )
        own = self._own_in(entry)
        for saved in entry.told:
            screen = after
            if saved.hidden_then or saved.veiled_then or saved.masked_then:
                screen |= Screen(saved.hidden_then, saved.veiled_then, masked=saved.masked_then)
            screen = screen and screen.for_player(own)
            line = screen.show(saved)
            if self.is_game_master:
                yield saved if line else replace(saved, line=replace(saved.line, hidden=True))
            elif line:
                is_open = saved.opens and set(saved.opens.ids).isdisjoint(screen.hidden)
                opens = saved.opens if is_open else None
                is_whole = line is saved.line and opens is saved.opens
                yield saved if is_whole else replace(saved, line=line, opens=opens)

    def _own_in(self, entry: LogEntry) -> list[int]:
        """The seat's fighters in an entry. In an undone one, a latecomer's id may be another's."""
        sheets, now = entry.state.sheets if entry.state else {}, self._now.fight.fighters
        if entry.state and not entry.state.series.is_same_fight(self._now.series):
            return list(self._now.series.ids_in(entry.state.series, self._own or ()))
        starters = self.record.starters(self._now.series)
        return [
            id
            for id in self._own or ()
            if id < starters or sheets.get(str(id), {}).get("name") == now[id].name
        ]

    def lines(self, entries: Iterable[LogEntry]) -> list[Line]:
        """The lines of these entries that the seat sees."""
        return [saved.line for entry in entries for saved in self.saved_lines(entry)]

    def events(self) -> list[Line]:
        """The lines of all that has happened and is not undone."""
        return self.lines(list(standing(self.record.log))[::-1])

    def history(self, first: int = 1) -> list[Logged]:
        """The entries from `first` on, the undone ones included."""
        log = self.record.log
        active = {e.number for e in takewhile(lambda e: e.number >= first, standing(log))}
        entries = [entry for entry in every_entry(log, first) if not is_superseded(log, entry)]
        logged = [self.logged(e, bool(e.state) and e.number not in active) for e in entries]
        if self.is_game_master:
            return logged
        seen = (each for each in logged if each.lines)
        runs = groupby(seen, key=lambda each: each.undone)
        return [
            Logged(None, kinds.POST, undone, [line for each in run for line in each.lines], [])
            for undone, run in runs
        ]

    def logged(self, entry: LogEntry, undone: bool = False) -> Logged:
        """One entry as the seat sees it."""
        lines = self.lines([entry])
        if self.is_game_master:
            details = entry.steps, entry.about or None, entry.seat, entry.time
            return Logged(entry.number, entry.kind, undone, lines, *details)
        if undone:  # a ruling that was taken back may be one that should have been secret
            lines = [line for line in lines if line.rolls or not line.by_hand]
        lines = self._announcement(entry) + lines
        is_worth_showing = not undone or any(map(_is_news, lines))
        return Logged(None, entry.kind, undone, lines if is_worth_showing else [], [])

    def _announcement(self, entry: LogEntry) -> list[Line]:
        """The line that tells players of an undo or its like, unless they saw none of it."""
        if entry.kind not in _SAID_TO_PLAYERS:
            return []
        touched = [entry, self.record.log.entry(entry.about or entry.number)]
        if entry.kind != kinds.AMEND and not any(map(_is_news, self.lines(touched))):
            return []
        late = ", after the secret was revealed" * entry.marks.revealed
        return [Line(entry.kind, f"{_SAID_TO_PLAYERS[entry.kind]}{late}.", [], by_hand=True)]

    def _amendment_notice(self, entry: LogEntry) -> list[Line]:
        """The line that says what an amendment replaces, as a forum still shows the old posts."""
        if entry.kind != kinds.AMEND:
            return []
        when = max(1, self.record.live_fight(entry.follows).fight.round)
        text = f"What follows takes the place of that post, in round {when}, and of all after it."
        return [Line(entry.kind, text, [], by_hand=True)]

    def latest(self) -> Excerpt:
        """The last post that the seat saw and is not undone, with all that came after it."""
        has_news = self.is_game_master
        for entry in standing(self.record.log):
            has_news = has_news or any(map(_is_news, self.logged(entry).lines))
            if has_news and entry.kind not in kinds.FOLLOW_UP_KINDS:
                return self.since(entry.number)
        return self.since(1)

    def since(self, number: int) -> Excerpt:
        """All from entry `number` on, under the heading of the turn in which that starts."""
        lines: list[Line] = []
        for entry in standing(self.record.log):
            if entry.number >= number:
                notices = self._announcement(entry) + self._amendment_notice(entry)
                lines[:0] = notices + self.lines([entry])
            elif any(line.kind == "stage-began" for line in lines):
                break
            elif heading := [each for each in entry.told if each.line.kind == "turn-began"][-1:]:
                lines[:0] = self.lines([replace(entry, told=heading)])
                break
        return Excerpt(_trimmed(lines), self.board(), number <= 1)

    def turn(self, number: int) -> Excerpt:
        return self._part("turn", number, lambda saved: saved.turn)

    def round(self, number: int) -> Excerpt:
        return self._part("round", number, lambda saved: saved.round)

    def _part(self, noun: str, number: int, of: Callable[[SavedLine], int]) -> Excerpt:
        """One turn or round. They count from 1, or back from -1, the latest with any news in it.

        In a series, they are those of the fight that is under way.
        """
        entries = self.record.entries_of_this_fight()
        seen = [(entry.number, saved) for entry in entries for saved in self.saved_lines(entry)]
        # Only the turns that the seat saw are counted, as a gap would betray a hidden fighter.
        shown = sorted({max(1, of(saved)) for _, saved in seen})
        latest = max((of(saved) for _, saved in seen if _is_news(saved.line)), default=0)
        count = bisect(shown, latest if self.is_game_master else max(1, latest))
        wanted = number if number > 0 else count + 1 + number
        if not 1 <= wanted <= count:
            cause = f"there is no {noun} {number}: the fight has had {plural(count, noun)}"
            raise AffrayError(cause, "Count from 1, or give -1 for the latest.")
        part = [(end, saved.line) for end, saved in seen if max(1, of(saved)) == shown[wanted - 1]]
        return Excerpt(_trimmed([line for _, line in part]), self.board(part[-1][0]), wanted == 1)


def _is_news(line: Line) -> bool:
    """Whether a line says more than that a turn or a round has begun."""
    return not (line.heading or line.kind == "round-began")


def _trimmed(lines: list[Line]) -> list[Line]:
    """The lines without the closing headings of what has yet to happen."""
    while lines and not _is_news(lines[-1]):
        lines.pop()
    return lines
