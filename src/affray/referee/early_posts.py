"""Posts that come before their turn. They wait in the fight's state, so undo brings them back."""

import json
import re
from collections.abc import Collection, Sequence

from affray.engine.command_text import parse_command
from affray.engine.events import Event
from affray.engine.fighter import Fighter
from affray.errors import IllegalCommandError, InvalidCommandError
from affray.referee.live_fight import LiveFight
from affray.referee.posted_steps import EarlyPost, PostedStep, step_in

_MOST_WAITING = 20  # posts of one fighter


class PostWaits(Event):
    who: Fighter
    count: int

    def sentence(self) -> str:
        if not self.count:
            return f"{self.who.name} has no post waiting now."
        posts = "post waits" if self.count == 1 else f"{self.count} posts wait"
        return f"{self.who.name}'s {posts} for their turn."


class PostLapsed(Event):
    who: Fighter
    cause: str

    def sentence(self) -> str:
        return f"{self.who.name}'s waiting post is not played: {self.cause}."


def queue_command(posts: Sequence[Sequence[PostedStep]]) -> str:
    """The command that leaves these posts waiting, in the place of any that its fighter has."""
    return f"queue {json.dumps([[*map(str, post)] for post in posts], ensure_ascii=False)}"


def is_a_queue_command(command: str) -> bool:
    return re.match(r"(?i)queue +\[", command) is not None


def queue(live: LiveFight, me: Fighter, command: str, unseen: Collection[int]) -> None:
    """Run a command that `queue_command` wrote."""
    try:
        posts = [tuple(map(str.strip, post)) for post in json.loads(command[len("queue") :])]
    except (ValueError, TypeError, RecursionError):
        fix = 'Write: queue [["dodge", "blast", "end"]]. With [] alone, nothing waits.'
        raise InvalidCommandError("cannot read what follows `queue`", fix) from None
    if live.fight.over or not me.takes_part:
        raise IllegalCommandError(f"{me.name} has no turn to come")
    if len(posts) > _MOST_WAITING:
        raise IllegalCommandError(f"that is past the limit of {_MOST_WAITING} waiting posts")
    for step in (step for post in posts for step in post):
        parse_command(live.fight, me, step_in(step).command, unseen)
    others = (post for post in live.early if post.fighter != me.id)
    live.early = (*others, *(EarlyPost(me.id, post) for post in posts if post))
    live.fight.note(PostWaits(me, sum(map(bool, posts))))
    live.narrate()


def waiting_for(live: LiveFight, fighter: int) -> list[list[PostedStep]]:
    """A fighter's waiting posts, the oldest first."""
    return [list(map(step_in, post.steps)) for post in live.early if post.fighter == fighter]


def replace_first(live: LiveFight, fighter: int, rest: Sequence[PostedStep]) -> None:
    """Leave only these steps of a fighter's oldest waiting post."""
    at = next(index for index, post in enumerate(live.early) if post.fighter == fighter)
    left = [EarlyPost(fighter, tuple(map(str, rest)))] if rest else []
    live.early = (*live.early[:at], *left, *live.early[at + 1 :])


def is_interrupted(live: LiveFight, fighter: int, turn: int | None) -> bool:
    """Whether the rest of a fighter's post must wait, as someone else has to choose first.

    `turn` is their own turn in which the post began, or None if it began as an answer in another's.
    """
    fight = live.fight
    if fight.over or fight.system.chooser(fight) == fighter:
        return False
    return turn in (None, live.turns) and fight.fighters[fighter].takes_part


def own_turn(live: LiveFight, fighter: int) -> int | None:
    """The number of the turn that is under way, if it is this fighter's."""
    return live.turns if live.fight.turn == fighter else None
