"""Playing a posted turn, or a whole thread of them, through the gate."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from affray.dice.recorded import TYPED
from affray.encounter.posted_text import posted_lines
from affray.engine.flow import chooser
from affray.errors import AffrayError, IllegalCommandError, InvalidCommandError, errors_at
from affray.referee import gate, undo
from affray.referee.early_posts import is_interrupted, own_turn, queue_command, waiting_for
from affray.referee.live_fight import LiveFight
from affray.referee.posted.reading import TurnReader
from affray.referee.posted.threads import PostedTurn, ally_told_of, split_thread
from affray.referee.posted_steps import PostedStep, faces_by_step, is_an_answer
from affray.referee.storage.log import AMEND, LogEntry
from affray.referee.storage.record import Record
from affray.referee.views.viewer import Viewer
from affray.words import quoted

_MOST_LINES = 5_000  # as each may have to be tried as a command


@dataclass(frozen=True)
class ReadPost:
    """What one post was taken to say."""

    fighter: str
    commands: list[str]
    faces: list[int]  # that were posted with them
    waits: bool  # whether it came before its turn
    refusal: str | None = None  # in a dry run, why it would be refused


@dataclass
class Reading:
    """What came of some posted text."""

    posts: list[ReadPost] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)  # the lines that were taken for prose
    entries: list[LogEntry] = field(default_factory=list)

    @property
    def read_as(self) -> list[str]:
        """Every command that was understood, in order."""
        return [command for post in self.posts for command in post.commands]


def play_posted(
    record: Record,
    text: str,
    seat: str | None = None,
    *,
    amending: int | None = None,
    dry_run: bool = False,
) -> Reading:
    """Read one post or several, and play each or leave it waiting. `amending` is an entry.

    The game master's thread is taken whole or not at all. A dry run changes nothing.
    """
    if dry_run:  # what a seat's commands would do could show what is hidden from it
        tries = not Viewer(record, seat).screen()
        return _Thread(record.draft(), seat, amending, is_dry=True, tries=tries).play(text)
    if seat is None:
        _Thread(record.as_of_now(), seat, amending).play(text)
    return _Thread(record, seat, amending).play(text)


@dataclass
class _Thread:
    record: Record
    seat: str | None
    amending: int | None
    is_dry: bool = False
    tries: bool = True  # whether to give the commands to the gate
    _reading: Reading = field(default_factory=Reading)
    _queued: set[int] = field(default_factory=set)  # the fighters whose posts it has left waiting

    def play(self, text: str) -> Reading:
        live, lines = self._live(), posted_lines(text)
        if len(lines) > _MOST_LINES:
            cause = f"the text is past the limit of {_MOST_LINES:,} lines"
            raise InvalidCommandError(cause, "Give it in parts.")
        for post in split_thread(live.fight, lines, self._unseen(live)):
            self._play_one(post)
        if not self._reading.posts:
            fix = "Put each on a line with a label, as in Attack: blast Vex."
            raise InvalidCommandError("the post has no command", fix)
        return self._reading

    def _live(self) -> LiveFight:
        """The fight as the next post finds it."""
        if self.amending is None:
            return self.record.live_fight()
        if self.seat is not None:
            raise IllegalCommandError("only the game master may do that")
        return self.record.live_fight(undo.posts_since(self.record.log, self.amending)[0].follows)

    def _unseen(self, live: LiveFight) -> Collection[int]:
        return Viewer(self.record, self.seat).screen(live).hidden

    def _play_one(self, post: PostedTurn) -> None:
        live = self._live()
        me = live.fight.fighters[self._author_of(post, live)]
        reader = TurnReader(live.fight, me, self._unseen(live))
        try:
            steps = reader.steps_in(post.lines)
        except AffrayError:
            self._refuse_if_anothers(post, me.id, live)  # as that would be the real cause
            raise
        self._reading.left_out += [line.text for line in reader.left_out]
        if not steps:
            return
        self._refuse_if_anothers(post, me.id, live)
        if self.amending is not None and self._reading.posts:
            raise InvalidCommandError("that is more than one post", "Amend one at a time.")
        waits, refusal = self.amending is None and not _is_due(live, me.id, steps[0]), None
        try:
            with errors_at(f"{me.name}'s post"):
                if self.tries and waits:
                    self._submit(live, me.id, steps, 0)
                elif self.tries:
                    self._play_now(live, me.id, steps)
        except AffrayError as error:
            if not self.is_dry:
                raise
            refusal = error.cause
        faces = [each.face for step in steps for each in step.faces if each.face is not None]
        commands = [step.command for step in steps]
        self._reading.posts.append(ReadPost(me.name, commands, faces, waits, refusal))

    def _author_of(self, post: PostedTurn, live: LiveFight) -> int:
        """Whom a post names; or else the seat's one fighter; or else whoever must choose."""
        own = self.record.own(self.seat)
        if live.fight.over:
            raise IllegalCommandError("the fight is over")
        if post.author is not None:
            return post.author
        due = chooser(live.fight).id
        if own is None or due in own:
            return due
        if len(own) != 1:
            raise InvalidCommandError("it is not clear whose post this is", "Put their name first.")
        return next(iter(own))

    def _refuse_if_anothers(self, post: PostedTurn, author: int, live: LiveFight) -> None:
        """Raise if a post is only taken for this fighter's, and gives a reason to doubt that."""
        if post.author is not None or len(self.record.own(self.seat) or ()) == 1:
            return
        me, fix = live.fight.fighters[author], "Put their fighter's name on a line of its own"
        if post.stranger:
            cause = f"it is not clear who {quoted(post.stranger)} plays"
            raise InvalidCommandError(cause, f"{fix}, under that name.")
        if ally := ally_told_of(live.fight, post, me, self._unseen(live)):
            cause = f"it is not clear whether this post is {me.name}'s or {ally.name}'s"
            raise InvalidCommandError(cause, f"{fix}, above it.", place=post.lines[0].place)

    def _play_now(self, live: LiveFight, author: int, steps: list[PostedStep]) -> None:
        """Take the steps until someone else has to choose, and leave the rest waiting."""
        name, turn = live.fight.fighters[author].name, own_turn(live, author)
        has_drawn, is_a_players = False, self.seat is not None and not self.is_dry
        for count in range(1, len(steps) + is_a_players if self.amending is None else 0):
            trial, first = self.record.as_of_now(), steps[:count]
            try:
                entry, *_ = gate.do(trial, _post(name, first), faces_by_step(first), self.seat)
            except AffrayError:
                if has_drawn and is_a_players:
                    return self._play_in_two(live, author, steps, count - 1)
                break  # the gate will refuse the whole post in its own way
            if is_interrupted(trial.live_fight(entry.number), author, turn):
                return self._submit(live, author, steps, count)
            has_drawn = any(face.draw != TYPED for face in entry.faces)
        self._submit(live, author, steps, len(steps))

    def _play_in_two(
        self, live: LiveFight, author: int, steps: list[PostedStep], count: int
    ) -> None:
        """Keep a player's steps before a wrong face, as its refusal could tell how dice fell."""
        kept, rest = steps[:count], steps[count:]
        self._submit(live, author, kept, len(kept))
        try:
            self._submit(live, author, rest, len(rest))
        except AffrayError as error:
            stands = "; ".join(step.command for step in kept)
            error.fix += f" `{stands}` stands, as its dice were rolled, so post only the rest."
            raise

    def _submit(self, live: LiveFight, author: int, steps: list[PostedStep], count: int) -> None:
        """Give the gate the first steps to take, and the rest to leave waiting."""
        name, now = live.fight.fighters[author].name, steps[:count]
        commands = [_post(name, now)] if now else []
        if rest := steps[count:]:
            earlier = waiting_for(live, author) if author in self._queued else []
            commands.append(f"{name}: {queue_command([*earlier, rest])}")
            self._queued.add(author)
        command = "; ".join(commands)
        command = command if self.amending is None else f"{AMEND} {self.amending} {command}"
        self._reading.entries += gate.do(self.record, command, faces_by_step(now), self.seat)


def _is_due(live: LiveFight, author: int, first: PostedStep) -> bool:
    """Whether a post can start now. A turn that is posted while a question is asked must wait."""
    fight = live.fight
    return chooser(fight).id == author and (
        fight.turn == author or is_an_answer(fight, author, first)
    )


def _post(name: str, steps: Sequence[PostedStep]) -> str:
    return f"{name}: {'; '.join(step.command for step in steps)}"
