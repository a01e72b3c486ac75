"""What a posted turn was read as, and what came of it."""

from dataclasses import asdict, dataclass
from typing import Any

from affray.referee.narration import Line
from affray.referee.posted.playing import Reading, ReadPost
from affray.words import listing, quoted


@dataclass(frozen=True)
class Posted:
    """What `Fight.do_posted` returns. Print it for how each post was read."""

    read_as: list[str]  # every command that was understood
    posts: list[ReadPost]
    left_out: list[str]  # the lines that were taken for prose
    events: list[Line]

    def to_dict(self) -> dict[str, Any]:
        """Return it as JSON data."""
        return asdict(self)

    def __str__(self) -> str:
        lines = []
        for post in self.posts:
            faces = f", with the faces {listing(map(str, post.faces), most=99)}" * bool(post.faces)
            lines.append(f"{post.fighter}'s post is read as `{'; '.join(post.commands)}`{faces}.")
            lines += [f"It would be refused: {post.refusal}."] if post.refusal else []
            lines += ["It waits for their turn."] if post.waits and not post.refusal else []
        prose = [f"Left out, as prose: {listing(map(quoted, self.left_out))}."]
        return "\n".join(lines + prose * bool(self.left_out))


def posted_of(reading: Reading, events: list[Line]) -> Posted:
    return Posted(reading.read_as, reading.posts, reading.left_out, events)
