"""One channel's fight, and who may do what in it. It knows users only by their ids."""

import hmac
from typing import NamedTuple

from affray.bot.store import Binding, BotStore, Claim
from affray.engine.flow import chooser
from affray.errors import AffrayError, IllegalCommandError, StaleFightError
from affray.referee import gate
from affray.referee.names import find_fighter
from affray.referee.narration import Line
from affray.referee.posted.playing import play_posted
from affray.referee.storage.record import SPECTATOR, Record
from affray.referee.transaction import Typed
from affray.referee.views.errors import without_hidden_names
from affray.referee.views.viewer import Viewer
from affray.reports.posted import Posted, posted_of
from affray.words import quoted


class Due(NamedTuple):
    """Whom the fight waits for."""

    user: int
    is_open: bool  # whether that is a player whose choices everyone may see


class Table:
    """A fight as one interaction finds it. Its methods read the database, so they may block."""

    def __init__(self, store: BotStore, binding: Binding, record: Record) -> None:
        self.store, self.binding, self.record = store, binding, record
        self._entries = len(record.log)
        claims = store.claims(binding.channel)
        named = ((record.name_now(each.fighter, each.name), each.user) for each in claims)
        self.players = {name: user for name, user in named if name}  # by fighter

    def is_master(self, user: int) -> bool:
        return user == self.binding.master

    def expect_master(self, user: int) -> None:
        if not self.is_master(user):
            raise IllegalCommandError("only this fight's game master may do that")

    def seat_of(self, user: int) -> str | None:
        """A user's seat: None for the game master, and of several fighters the one who is due."""
        own = [name for name, player in self.players.items() if player == user]
        if self.is_master(user) or not own:
            return None if self.is_master(user) else SPECTATOR
        return self._chooser() if self._chooser() in own else own[0]

    def viewer_for(self, user: int) -> Viewer:
        return Viewer(self.record, self.seat_of(user))

    def due(self) -> Due | None:
        """None once the fight is over. The game master stands in for whoever is hidden."""
        if not (name := self._chooser()):
            return None
        is_open = name in self.players and Viewer(self.record, SPECTATOR).menu() is not None
        is_hidden = (
            chooser(self.record.live_fight().fight).id in self.record.live_fight().screen.hidden
        )
        master = self.binding.master
        return Due(master if is_hidden else self.players.get(name, master), is_open)

    def moment(self) -> str:
        """A token that changes with each choice, and that tells nothing of how many there were."""
        return self.token_of(ascii(self.record.live_fight().moment))

    def token_of(self, text: str) -> str:
        """A short token for a text, which cannot be forged or read back without the secret."""
        return hmac.digest(self.record.secret, f"button {text}".encode(), "sha256")[:6].hex()

    def expect_choice_of(self, user: int, moment: str | None = None) -> None:
        """Raise unless the user may make the choice that is due, and that is the one they saw."""
        self._expect_a_seat(user)
        if moment not in (None, self.moment()) or not self._chooser():
            raise StaleFightError("the fight has moved on", "Use the latest message, or /show.")
        if self.seat_of(user) not in (None, self._chooser()):
            raise IllegalCommandError("that is not your choice to make now")

    def claimable(self, user: int) -> list[str]:
        """The fighters whom a user can claim: for a player, the free ones of the first side."""
        seen = Viewer(self.record, SPECTATOR).board().fighters
        if self.is_master(user):
            return [me.name for me in seen]
        return [me.name for me in seen if me.side == seen[0].side and me.name not in self.players]

    def claim(self, user: int, name: str, player: int) -> str:
        """Give a fighter to a player, and return the fighter's whole name."""
        if player != user:
            self.expect_master(user)
        live = self.record.live_fight()
        me = find_fighter(live.fight, name, live.screen.hidden)
        if me.name not in self.claimable(user):
            cause = f"{quoted(me.name)} is not free to claim"
            raise AffrayError(cause, "Ask the game master to give them to you.")
        self.store.claim(self.binding.channel, Claim(me.id, me.name, player))
        return str(me.name)

    def do(self, user: int, command: str, faces: Typed = None) -> list[Line]:
        """Give a user's command to the gate, and return what they see happen."""
        seat = self._expect_a_seat(user)
        with without_hidden_names(self.record, seat):
            entries = gate.do(self.record, command, faces, seat, self._entries)
        return Viewer(self.record, seat).lines(entries)

    def do_posted(self, user: int, text: str) -> Posted:
        seat = self._expect_a_seat(user)
        with without_hidden_names(self.record, seat):
            return posted_of(play_posted(self.record, text, seat), [])

    def _expect_a_seat(self, user: int) -> str | None:
        if (seat := self.seat_of(user)) == SPECTATOR:
            raise IllegalCommandError("you have no fighter in this fight", "Take one with /claim.")
        return seat

    def _chooser(self) -> str | None:
        fight = self.record.live_fight().fight
        return None if fight.over else chooser(fight).name
