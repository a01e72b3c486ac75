"""A fight that is being refereed: the rules' state, and what the game master keeps beside it."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field, replace
from typing import Any, Self

from affray.dice.recorded import TYPED, RollRecord
from affray.encounter.document import Document
from affray.encounter.encounter import Encounter, fights_of, stage_of, system_of
from affray.encounter.loader import build
from affray.encounter.tables import Tables, tables_of, unplaced
from affray.engine.actions import NOBODY, Action, Aim
from affray.engine.command_text import format_command, label_of
from affray.engine.copies import clone
from affray.engine.events import Event
from affray.engine.fighter import Fighter
from affray.engine.flow import RoundBegan, TurnBegan, act, advance, chooser
from affray.engine.health import Hurt
from affray.engine.legality import add_choices
from affray.engine.state import AnyFight
from affray.engine.tactics import legal_choices
from affray.errors import MissingFaceError
from affray.referee import narration
from affray.referee.event_data import private_fields
from affray.referee.narration import ActionTitle, Line, SavedLine, dice_of
from affray.referee.posted_steps import EarlyPost
from affray.referee.screen import Screen
from affray.referee.series_state import SeriesState
from affray.referee.statuses import is_bloodied, verdict_of


class Bloodied(Event):
    """A fighter whose health is hidden has come down to half of it, or gone above that again."""

    who: Fighter
    is_bloodied: bool

    def sentence(self) -> str:
        return f"{self.who.name} is {'' if self.is_bloodied else 'no longer '}bloodied."


@dataclass
class LiveFight:
    """One moment of a refereed fight, ready to be shown or played on."""

    encounter: Encounter  # with any latecomers and changed sheets
    fight: AnyFight
    origin: Encounter  # with which the log began, which may be a series
    rules: dict[str, Any] = field(default_factory=dict)  # the settings that have been changed
    sheets: dict[str, Any] = field(default_factory=dict)  # the changed and added sheets, by id
    rows: list[str] = field(default_factory=list)  # the map's, if they have been changed
    screen: Screen = field(default_factory=Screen)
    removed: tuple[int, ...] = ()  # the fighters who have left
    autoplayed: tuple[int, ...] = ()  # the fighters whom tactics play
    early: tuple[EarlyPost, ...] = ()  # the posts that wait for their turns, the oldest first
    turns: int = 0  # how many have begun
    series: SeriesState = field(default_factory=SeriesState)
    lines: list[SavedLine] = field(default_factory=list)  # those narrated since it was last copied
    _untold: ActionTitle | None = None  # the latest action, until its lines are narrated

    def tables(self, gone: Collection[int] = ()) -> Tables:
        """The current sheets and settings, without the opening `wounds`, `spent` and `at`.

        Tactics no longer name the fighters in `gone`.
        """
        tables = unplaced(tables_of(self.encounter, self.fight, gone), self.fight.system)
        for table in tables["fighters"]:
            table.pop("wounds", None)
            table.pop("spent", None)
        return tables

    @property
    def stages_to_come(self) -> tuple[Encounter, ...]:
        """The fights of the log's own series that have yet to begin."""
        return fights_of(self.origin)[self.series.stages_begun + 1 :]

    @property
    def moment(self) -> list[int]:
        """Numbers that change with each choice, but not with a game master's note or ruling."""
        choosing = -1 if self.fight.over else chooser(self.fight).id
        return [self.series.number, self.turns, self.fight.choices_made, choosing]

    def copy(self) -> Self:
        """A copy to play on, with no lines or faces of its own yet."""
        twin = replace(self, fight=clone(self.fight), lines=[])
        dice_of(twin.fight).faces = []
        return twin

    def act(self, action: Action) -> None:
        """Apply the chooser's action. Its title goes on the first of its lines."""
        fight, me = self.fight, chooser(self.fight)
        is_aimed = action.target not in (NOBODY, me.id)
        target = fight.fighters[action.target].name if is_aimed else None
        ids = [me.id, *[action.target] * is_aimed]
        self._untold = ActionTitle(me.name, label_of(fight, me, action, public=True), target, ids)
        try:
            act(fight, action)
        except MissingFaceError as missing:
            if not self.screen.concealed and set(ids).isdisjoint(self.screen.hidden):
                missing._action = self._untold
            raise

    def advance_to_choice(self) -> None:
        """Play on to the next real choice. A turn ends by itself when only `end` is legal."""
        fight = self.fight
        mark_hidden(fight, self.screen)
        while advance(fight) and not _has_several_choices(fight):
            (only,) = legal_choices(fight)
            if format_command(fight, chooser(fight), only) != "end":
                break
            act(fight, only)
        self.narrate()

    def narrate(self, by_gm: bool = False, hidden: bool = False) -> None:
        """Turn the new events into lines, while the fighters still have the names that they had."""
        self.fight.log = list(self._with_bloodied(self.fight.log or []))
        fight, events = self.fight, narration.tell(self.fight)
        round = fight.round - sum(isinstance(event, RoundBegan) for event, _, _ in events)
        involved: set[int] = set()  # a line that names nobody is about all of these
        title, self._untold = self._untold, None
        for event, line, rolls in events:
            about = narration.fighters_shown(fight, event, line.text)
            opens_round = isinstance(event, RoundBegan)
            round += opens_round
            self.turns += isinstance(event, TurnBegan)
            involved = set(about) if line.heading or opens_round else involved | set(about)
            is_hidden = hidden or line.hidden or self._is_concealed(line, about, rolls)
            self.lines.append(
                SavedLine(
                    line=replace(line, hidden=is_hidden, by_hand=by_gm),
                    round=round,
                    turn=self.turns + opens_round,
                    about=about or sorted(involved),
                    veiled=narration.veiled_texts(event),
                    draws=[face.draw for r in rolls for face in r.faces if face.draw != TYPED],
                    hidden_then=self.screen.hidden,
                    veiled_then=self.screen.veiled,
                    shows_everyone=event.shows_everyone,
                    masked_then=self.screen.masked,
                    parties=event.facts()[:2],
                    private=private_fields(event),
                    opens=None if line.heading or opens_round else title,
                )
            )
            title = None
        running = {(timed.bearer, timed.effect.name) for timed in fight.effects}
        concealed = tuple(each for each in self.screen.concealed if each[:2] in running)
        self.screen = replace(self.screen, concealed=concealed)

    def _with_bloodied(self, events: list[Event]) -> Iterator[Event]:
        """The events, with word of it whenever a fighter who shows only that becomes bloodied."""
        for event in events:
            yield event
            if isinstance(event, Hurt) and event.who.id in self.screen.bloodied and event.after:
                was, now = (is_bloodied(event.who, n) for n in (event.before, event.after))
                if was != now:
                    yield Bloodied(event.who, now)

    def narrate_ending(self) -> None:
        """Add the line that says how the fight came out."""
        ending = Line("ending", verdict_of(self.encounter, self.fight), [])
        self.lines.append(SavedLine(ending, self.fight.round, self.turns, [], {}, []))

    def _is_concealed(self, line: Line, about: list[int], rolls: list[RollRecord]) -> bool:
        """Whether a line names a secret effect, or shows a roll that one changes."""
        for bearer, effect, labels in self.screen.concealed:
            if bearer in about and narration.name_pattern((effect,)).search(line.text):
                return True
            if any(roll.roller == bearer and roll.label in labels for roll in rolls):
                return True
        return False


def _has_several_choices(fight: AnyFight) -> bool:
    """It tries moves last, and stops at the second choice, as moves on a crowded map are slow."""
    me, legal = chooser(fight), list[Action]()
    offered = fight.system.offer(fight, me)
    for action in sorted(offered, key=lambda it: fight.system.aim(me, it) == Aim.LANDMARK):
        add_choices(fight, me, action, legal)
        if len(legal) > 1:
            return True
    return False


def mark_hidden(fight: AnyFight, screen: Screen) -> None:
    """Tell a map's rules who is hidden, so that no path and no refusal gives them away."""
    for me in fight.fighters if fight.ground.is_a_map else ():
        me.is_hidden = me.id in screen.hidden


def rebuild_encounter(like: Encounter, tables: Tables) -> Encounter:
    """Load `tables` as an encounter with the name, the system and any stage of `like`."""
    return build(Document(like.name, tables), system=system_of(like), stage=stage_of(like))


def as_it_began(origin: Encounter, series: SeriesState) -> Encounter:
    """The encounter of one of a log's fights, without the game master's changes to it."""
    if not series.tables:
        return fights_of(origin)[0]
    return build(Document(origin.name, series.tables), system=system_of(origin), stage=series.stage)
