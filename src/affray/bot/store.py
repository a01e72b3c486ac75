"""What the bot keeps beside the fights: their channels and seats, and users' named rolls."""

from typing import NamedTuple

from affray.errors import AffrayError
from affray.referee.storage.database import Store
from affray.web.store import ServerStore
from affray.words import fold

_SCHEMA = (
    """CREATE TABLE IF NOT EXISTS discord_fights (
        channel INTEGER PRIMARY KEY, fight INTEGER NOT NULL REFERENCES fights ON DELETE CASCADE,
        master INTEGER NOT NULL, told INTEGER NOT NULL DEFAULT 0,
        asked TEXT NOT NULL DEFAULT '')""",
    """CREATE TABLE IF NOT EXISTS discord_seats (
        channel INTEGER NOT NULL REFERENCES discord_fights ON DELETE CASCADE,
        fighter INTEGER NOT NULL, name TEXT NOT NULL, user INTEGER NOT NULL)""",
    """CREATE TABLE IF NOT EXISTS discord_rolls (
        user INTEGER NOT NULL, key TEXT NOT NULL, name TEXT NOT NULL, dice TEXT NOT NULL,
        PRIMARY KEY (user, key))""",
)
_MOST_ROLLS = 100  # of one user


class Binding(NamedTuple):
    """A channel's fight. Discord's ids are unique, so no other server can name it."""

    channel: int
    fight: int
    master: int  # the game master's user id
    told: int  # the last entry that the channel has been told of
    asked: str  # stands for who was last asked to choose, and at which moment


class Claim(NamedTuple):
    """A user's fighter, by the id and the name that it had when it was claimed."""

    fighter: int
    name: str
    user: int


class BotStore:
    """The bot's own tables in the database of saved fights."""

    def __init__(self, database: Store) -> None:
        self.database, self.server = database, ServerStore(database)
        with database.writing() as connection:
            for statement in _SCHEMA:
                connection.execute(statement)

    def binding(self, channel: int) -> Binding | None:
        rows = self.database.read("SELECT * FROM discord_fights WHERE channel = ?", channel)
        return Binding(*rows[0]) if rows else None

    def channels_behind(self) -> list[int]:
        """The channels whose fights have entries that they have not been told of."""
        latest = "SELECT max(number) FROM entries WHERE entries.fight = discord_fights.fight"
        rows = self.database.read(f"SELECT channel FROM discord_fights WHERE told < ({latest})")
        return [channel for (channel,) in rows]

    def bind(self, channel: int, fight: int, master: int) -> None:
        """Give a saved fight to a channel, in the place of any that it had."""
        with self.database.writing() as connection:
            connection.execute("DELETE FROM discord_fights WHERE channel = ?", (channel,))
            query = "INSERT INTO discord_fights (channel, fight, master) VALUES (?, ?, ?)"
            connection.execute(query, (channel, fight, master))

    def unbind(self, channel: int) -> None:
        self._write("DELETE FROM discord_fights WHERE channel = ?", channel)

    def note_told(self, channel: int, entry: int, asked: str) -> None:
        query = "UPDATE discord_fights SET told = ?, asked = ? WHERE channel = ?"
        self._write(query, entry, asked, channel)

    def claims(self, channel: int) -> list[Claim]:
        """A channel's claims, the oldest first. A later one on the same fighter takes its place."""
        query = "SELECT fighter, name, user FROM discord_seats WHERE channel = ? ORDER BY rowid"
        return [Claim(*row) for row in self.database.read(query, channel)]

    def claim(self, channel: int, claim: Claim) -> None:
        self._write("INSERT INTO discord_seats VALUES (?, ?, ?, ?)", channel, *claim)

    def rolls(self, user: int) -> dict[str, str]:
        """A user's dice, by name."""
        query = "SELECT name, dice FROM discord_rolls WHERE user = ? ORDER BY key"
        return dict(self.database.read(query, user))

    def save_roll(self, user: int, name: str, dice: str) -> None:
        with self.database.writing() as connection:
            if len({*map(fold, self.rolls(user)), fold(name)}) > _MOST_ROLLS:
                cause = f"that is past the limit of {_MOST_ROLLS} named rolls"
                raise AffrayError(cause, "Save it under a name that you already have.")
            row = user, fold(name), name, dice
            connection.execute("INSERT OR REPLACE INTO discord_rolls VALUES (?, ?, ?, ?)", row)

    def _write(self, query: str, *values: object) -> None:
        with self.database.writing() as connection:
            connection.execute(query, values)
