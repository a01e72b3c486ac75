"""Taking a post, such as `Kai: dodge; use Beam Oru; end`, step by step."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from affray.dice.recorded import TYPED
from affray.engine.actions import NOBODY, Action, Aim, ParsedCommand, Pick
from affray.engine.command_text import format_command, parse_command
from affray.engine.commands import Amount
from affray.engine.copies import clone
from affray.engine.events import Event
from affray.engine.fighter import Fighter
from affray.engine.flow import chooser
from affray.engine.legality import choices, refusal
from affray.engine.state import AnyFight
from affray.engine.tactics import find_target, intended_target
from affray.engine.threats import rate_threats
from affray.errors import (
    AffrayError,
    AmbiguousCommandError,
    IllegalCommandError,
    InvalidCommandError,
)
from affray.referee.aftermath import act_after_the_end
from affray.referee.early_posts import is_a_queue_command, queue
from affray.referee.gm.commands import is_gm_command, run_gm_command
from affray.referee.live_fight import LiveFight
from affray.referee.names import find_fighter
from affray.referee.narration import dice_of, unnamed
from affray.referee.storage.log import LOG_COMMAND_KINDS
from affray.referee.tactics import by_tactics
from affray.words import did_you_mean, fold, listing, plural, quoted

AUTO, AUTO_ONCE, GM = "auto", "auto once", "gm"

_STEP_ERRORS = (AmbiguousCommandError, IllegalCommandError, InvalidCommandError)
_AUTO_FORMS = (fold(AUTO), fold(AUTO_ONCE))
_QUOTED = r'"(?:[^"\\\n]|\\.)*"|\\["\\]'  # an escaped quote opens nothing
_NOTE = r"(?i:(?:^|(?<=[;\n])) *(?:gm:? +){}(?:secretly +)?note:? .*)"


def split_post(fight: AnyFight, post: str) -> list[str]:
    """Split a post at semicolons and line ends, but not within a name, a note or quotes."""
    awkward = [re.escape(me.name) for me in fight.fighters if re.search(r"[;{}]", me.name)]
    note = _NOTE.format("" if any(fold(me.name) == "note" for me in fight.fighters) else "?")
    pieces = [note, *(f"(?i:{name})" for name in awkward), _QUOTED, r"(?s:.)"]
    steps = [""]
    for piece in re.findall("|".join(pieces), post):
        if piece in (";", "\n"):
            steps.append("")
        else:
            steps[-1] += piece
    return [step.strip() for step in steps if step.strip()]


def spelt_choices(fight: AnyFight, unseen: Collection[int] = ()) -> list[str]:
    """The chooser's legal commands as text, without those that are aimed at anyone `unseen`."""
    legal = (action for action in choices(fight) if action.target not in unseen)
    return [format_command(fight, chooser(fight), action) for action in legal]


def _refuse_gm_parts(fight: AnyFight, action: Action) -> None:
    """Raise if a player's action has a number that is the game master's to give."""
    command = next(each for each in fight.system.commands if each.verb == action.verb)
    for part in command.parts:
        if isinstance(part, Amount) and part.gm_only and getattr(action, part.fills):
            cause = f"only the game master may give `{part.word} {part.label}`"
            raise IllegalCommandError(cause, "Leave it out.")


class CutShort(Event):
    """A step of a player's post was refused after an earlier one had rolled dice."""

    cause: str

    def sentence(self) -> str:
        return f"The rest of the post is refused: {self.cause}."


class Lapsed(Event):
    """A step was dropped, as its fighter fell or the fight ended earlier in the post."""

    who: Fighter
    command: str

    def sentence(self) -> str:
        fallen = f"{self.who.name} is {'down' if self.who.is_down else 'out'}"
        why = "The fight is over" if self.who.standing else fallen
        return f"{why} before `{self.command}`."


@dataclass
class PostRunner:
    """Takes the steps of one post on a live fight, which it changes in place."""

    live: LiveFight
    own: Collection[int] | None  # the fighters of the seat that posts; None for the game master
    taken: list[str] = field(default_factory=list)  # the steps so far, spelt out
    _speaker: int = NOBODY  # the fighter whose steps these are
    _turn: int = 0  # the turn in which the speaker last chose; 0 if they have not
    _was_over: bool = False  # whether the fight was over before the post

    @property
    def _unseen(self) -> Collection[int]:
        if self.own is None:
            return ()
        in_reserve = (me.id for me in self.live.fight.fighters if me.in_reserve)
        return {*self.live.screen.for_player(self.own).hidden, *in_reserve}

    def take(self, steps: Sequence[str]) -> list[str]:
        """Take each step, and return them spelt out so that they can be replayed."""
        self._was_over = self.live.fight.over
        for number, step in enumerate(steps, 1):
            was_over, fights = self.live.fight.over, self.live.series.number
            try:
                self._take(step, number)
            except AffrayError as error:
                self._mask_hidden_names(error)
                if number > 1 and self._has_shown_dice(error):
                    self.live.fight.note(CutShort(error.cause))
                    self.live.narrate()
                    break
                if len(steps) > 1:
                    place = f"step {number}, {quoted(step)}"
                    error.place = f"{place}, {error.place}" if error.place else place
                raise
            self.live.advance_to_choice()
            if self.live.fight.over and (not was_over or self.live.series.number > fights):
                self.live.narrate_ending()
        return self.taken

    def _has_shown_dice(self, error: AffrayError) -> bool:
        """Whether this refusal could tell a player how dice fell, or what a typed face achieved.

        The post's legal steps are then kept, or they would have learnt that for free.
        """
        dice = dice_of(self.live.fight)
        if self.own is None:
            return False
        if dice.is_typed_by_step and not isinstance(error, _STEP_ERRORS):
            return False  # a wrong face stops a step halfway, so this state cannot be kept
        if self.live.screen.for_player(self.own) and (dice.typed_used or dice.as_typed):
            return isinstance(error, _STEP_ERRORS)  # after any other, the gate keeps the faces
        return any(face.draw != TYPED for face in dice.faces)

    def _take(self, step: str, number: int) -> None:
        fight = self.live.fight
        if (command := self._gm_command_in(step)) is not None:
            if self.own is not None:
                raise IllegalCommandError("only the game master may do that")
            run_gm_command(self.live, command)
            self.taken.append(f"{GM} {command}")
            return
        command = self._read_speaker(step)
        me = fight.fighters[self._speaker]
        if is_a_queue_command(command):
            if self.own is not None and me.id not in self.own:
                raise IllegalCommandError("that is not your choice to make now")
            queue(self.live, me, command, self._unseen)
            self.taken.append(f"{me.name}: {command}")
            return
        has_gone_by = fight.over or self._turn != self.live.turns or me is not chooser(fight)
        if self._turn and has_gone_by and fold(command) == "end":
            pass  # the turn has ended by itself
        elif self._turn and (fight.over or not (me.standing or me is chooser(fight))):
            command = self._lapse(me, command)
        elif (
            fight.over and self._was_over and not re.fullmatch(r"(?i)auto( once)?|[0-9]+", command)
        ):
            if self.own is not None and me.id not in self.own:
                raise IllegalCommandError("that is not your choice to make now")
            command = act_after_the_end(self.live, me.id, command, self._unseen)
        else:
            self._expect_choice_of(me)
            self._turn = self.live.turns
            with dice_of(fight).for_step(number, me.id, command):
                command = self._choose(me, command)
        self.taken.append(f"{me.name}: {command}")

    def _lapse(self, me: Fighter, command: str) -> str:
        """Drop a step that comes too late, and return it spelt out.

        It is no error, as whoever wrote the post could not know how its first steps would end.
        """
        fight = self.live.fight
        if fold(command) not in _AUTO_FORMS:
            order = parse_command(fight, me, command, self._unseen)
            command = format_command(fight, me, order.action, order.pick)
        fight.note(Lapsed(me, command))
        self.live.narrate()
        return command

    def _gm_command_in(self, step: str) -> str | None:
        """The game master's command in a step, or None if the step is a fighter's.

        `gm` may be left out before a word that the game has no use for.
        """
        fight, (word, *rest) = self.live.fight, re.split(r"[:\s]+", step, maxsplit=1)
        if any(fold(step).startswith(f"{fold(me.name)}:") for me in fight.fighters):
            return None
        if fold(word) in LOG_COMMAND_KINDS:
            raise InvalidCommandError(f"`{word}` stands alone", "Give it in a post by itself.")
        if fold(word) == GM:
            return "".join(rest)
        return step if is_gm_command(word, [each.word for each in fight.system.commands]) else None

    def _read_speaker(self, step: str) -> str:
        """Work out whose step this is, and return it without their name.

        Steps are the first chooser's, until one starts with a name and a colon.
        """
        fight, names = self.live.fight, {fold(me.name) for me in self.live.fight.fighters}
        colons = [colon.start() for colon in re.finditer(":", step[:200])]
        whole = [at for at in colons if fold(step[:at]) in names]
        is_command = any(fold(step).startswith(f"{fold(c.word)}_") for c in fight.system.commands)
        if whole or (colons and not is_command):
            at = max(whole or colons[:1])
            speaker = find_fighter(fight, step[:at], self._unseen).id
            if speaker != self._speaker:
                self._speaker, self._turn = speaker, 0
            return step[at + 1 :].strip()
        if self._speaker == NOBODY:
            if fight.over:
                raise IllegalCommandError("the fight is over")
            self._speaker = chooser(fight).id
        return step

    def _expect_choice_of(self, me: Fighter) -> None:
        """Raise unless it is this fighter's choice, and the seat may make it."""
        fight = self.live.fight
        if fight.over:
            raise IllegalCommandError("the fight is over")
        due = chooser(fight)
        if self.own is not None and not (me is due and me.id in self.own):
            raise IllegalCommandError("that is not your choice to make now")
        if me is due:
            return
        if self._turn:
            fix = f"End the post sooner, or go on with `{due.name}: ...`."
        elif fight.choices_made and "end" in spelt_choices(fight):
            fix = f"If {due.name} is done, put `{due.name}: end;` first."
        else:
            fix = f"To let {me.name} go first, start with `gm next {me.name};`."
        raise IllegalCommandError(f"it is {due.name}'s choice, not {me.name}'s", fix)

    def _choose(self, me: Fighter, command: str) -> str:
        """Apply a fighter's command, the number of a choice, or `auto`. Return it spelt out."""
        fight = self.live.fight
        if fold(command) in _AUTO_FORMS:
            self._play_by_tactics(me, once=fold(command) != AUTO)
            return " ".join(command.lower().split())
        if re.fullmatch(r"[0-9]{1,6}", command):
            listed = spelt_choices(fight, self._unseen)
            if not 1 <= int(command) <= len(listed):
                cause = f"{me.name} has {plural(len(listed), 'choice')}, and no choice {command}"
                raise InvalidCommandError(cause, "Give a number from the list.")
            command = listed[int(command) - 1]
        order = parse_command(fight, me, command, self._unseen, self._advice_for)
        if self.own is not None:
            _refuse_gm_parts(fight, order.action)
        action = self._aimed(me, order)
        if reason := refusal(fight, me, action):
            raise IllegalCommandError(reason, self._what_is_legal())
        command = format_command(fight, me, action)
        self.live.act(action)
        return command

    def _what_is_legal(self) -> str:
        fight = self.live.fight
        return f"{chooser(fight).name} can {listing(spelt_choices(fight, self._unseen), 'or')}."

    def _advice_for(self, word: str) -> str:
        """What to try in place of an unknown word. Most of a big game's words would be refused."""
        legal = (each.partition(" ")[0] for each in spelt_choices(self.live.fight, self._unseen))
        return did_you_mean(word, legal) or self._what_is_legal()

    def _play_by_tactics(self, me: Fighter, once: bool) -> None:
        live, fight = self.live, self.live.fight
        while True:
            live.act(by_tactics(live))
            live.advance_to_choice()
            if once or fight.over or live.turns != self._turn or chooser(fight) is not me:
                return

    def _aimed(self, me: Fighter, order: ParsedCommand) -> Action:
        """The order's action, with a target picked if it needs one.

        A person who names no target does not mean one who is hidden from them.
        """
        if order.aim == Aim.NONE or order.action.target != NOBODY:
            return order.action
        fight = self.live.fight
        hidden = () if me.id in self.live.screen.hidden else self.live.screen.hidden
        if hidden or order.pick == Pick.DANGEROUS:
            fight = clone(fight)
            fight.dice = self.live.fight.dice
            if order.pick == Pick.DANGEROUS:
                rate_threats(fight)
            for other in hidden:
                fight.fighters[other].standing = fight.fighters[other].is_down = False
        target = find_target(fight, me, order)
        target = intended_target(fight, me, order) if target == NOBODY else target
        return order.action._replace(target=target)

    def _mask_hidden_names(self, error: AffrayError) -> None:
        """Take hidden fighters' names out of a refusal, as the rules know nothing of the screen."""
        if isinstance(error, IllegalCommandError):
            error.cause = unnamed(self.live.fight, error.cause, self._unseen)
            error.args = (error.cause,)
