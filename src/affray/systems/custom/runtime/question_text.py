"""The question at which a fight waits, in words for whoever must answer it."""

from affray.engine import Event
from affray.engine.flow import MustAnswer
from affray.systems.custom.language.book import StepKind
from affray.systems.custom.language.declaration import Moment
from affray.systems.custom.runtime.evaluator import reading
from affray.systems.custom.runtime.legality import item_name
from affray.systems.custom.runtime.questions import question
from affray.systems.custom.runtime.state import UNSTARTED, Fight, Fighter, Frame

_NEWS: dict[int, str] = {
    Moment.FALL: "has fallen",
    Moment.RISE: "has risen",
    Moment.TARGETED: "is the target",
    Moment.BEFORE_HIT: "is about to hit",
    Moment.BEFORE_DAMAGE: "is about to take damage",
    Moment.DAMAGE: "has taken damage",
    Moment.HIT: "has hit",
    Moment.KILL: "has felled someone",
    Moment.LEAVE_REACH: "is moving out of reach",
    Moment.TURN_START: "begins a turn",
    Moment.TURN_END: "ends a turn",
}


class MayReact(Event):
    """A trigger asks. `user` and `used` are of the action that is under way, if one is."""

    who: Fighter
    subject: Fighter
    news: str
    user: Fighter
    used: str

    def sentence(self) -> str:
        action = f"{self.user.name} uses {self.used}. " * bool(self.used)
        news = f"{self.subject.name} {self.news}. " * bool(self.news)
        return f"{action}{news}{self.who.name} may react."


class MustPick(Event):
    who: Fighter
    used: str

    def sentence(self) -> str:
        return f"{self.who.name} picks the next target of {self.used}."


def question_for(fight: Fight, me: Fighter) -> Event | None:
    """What the chooser is being asked, if it is more than to take their turn."""
    if not fight.frames or question(fight).kind == StepKind.PAUSE:
        return None
    step, top = question(fight), fight.frames[-1]
    if step.kind == StepKind.PICK:
        return MustPick(me, _used_in(fight, top))
    if step.kind == StepKind.AWAIT:
        return MustAnswer(me, fight.fighters[top.me], _used_in(fight, top))
    running = (frame for frame in reversed(fight.frames) if _is_an_action(fight, frame))
    action = next(running, None)
    user, used = (fight.fighters[action.me], _used_in(fight, action)) if action else (me, "")
    return MayReact(me, fight.fighters[top.target], _NEWS.get(step.more, ""), user, used)


def _procedure_of(fight: Fight, frame: Frame) -> int:
    """The index of the procedure whose steps a frame is at."""
    starts = enumerate(each.start for each in fight.rules.book.procedures)
    return max(((start, index) for index, start in starts if start <= frame.at), default=(0, 0))[1]


def _is_an_action(fight: Fight, frame: Frame) -> bool:
    book = fight.rules.book
    is_of_a_procedure = frame.at < book.sequences.first and frame.mark != UNSTARTED
    return is_of_a_procedure and _procedure_of(fight, frame) < len(book.actions)


def _used_in(fight: Fight, frame: Frame) -> str:
    """The name of what a frame is doing, with that of any weapon or other item."""
    procedure = fight.rules.book.procedures[_procedure_of(fight, frame)]
    me = fight.fighters[frame.me]
    item = item_name(reading(fight, me, me, frame.item), procedure)
    return procedure.name.replace("_", " ") + f" with {item}" * bool(item)
