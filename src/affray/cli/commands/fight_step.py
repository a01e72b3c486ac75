"""The `affray fight` commands that start, advance or show one fight."""

from dataclasses import asdict
from typing import Annotated, Literal

from cyclopts import Parameter

from affray.cli.completion import File
from affray.cli.options import (
    Auto,
    Csv,
    Db,
    Effort,
    Encounter,
    Engine,
    FightName,
    Fights,
    Format,
    Hide,
    Jobs,
    Json,
    Players,
    Seed,
    Set,
)
from affray.cli.output import SAVED, Output, as_json, notice
from affray.errors import MissingFaceError

Words = Annotated[
    str,
    Parameter(
        help="A command, or a whole post: 'Kai: dodge; use Beam'.", allow_leading_hyphen=False
    ),
]
Dice = Annotated[str | None, Parameter(help="All the faces, if they were rolled by hand: 4,7.")]
PostFile = Annotated[
    str | None,
    Parameter(
        help="A file with a turn as it was posted, or - for the input.", allow_leading_hyphen=True
    ),
]
DryRun = Annotated[bool, Parameter(help="Show what would happen, on other dice, and keep nothing.")]
Seat = Annotated[str | None, Parameter(help="Act and see as the player of this fighter or side.")]
Turn = Annotated[int | None, Parameter(help="Just this turn; -1 for the latest.")]
Round = Annotated[int | None, Parameter(help="Just this round; -1 for the latest.")]
Split = Annotated[
    int | None, Parameter(help="Cut it into parts of so many characters; 0 for none.")
]


def new(
    name: Annotated[str, Parameter(help="What to call it.")],
    encounter: Encounter,
    /,
    *,
    seed: Seed = None,
    dice: Dice = None,
    auto: Auto = None,
    hide: Hide = None,
    effort: Effort = None,
    set: Set = None,
    db: Db = None,
    json: Json = False,
) -> None:
    """Start a fight, and print the hash of its dice."""
    from affray.cli.fight.audience import Audience
    from affray.cli.fight.start import StartOptions
    from affray.dice.typed_faces import read_faces
    from affray.referee.storage.database import Store
    from affray.referee.storage.log import every_entry
    from affray.reports.posts import secret_lines

    start = StartOptions(encounter, set or [], seed, auto or [], hide or [], effort)
    record = start.begin(None if dice is None else read_faces(dice))
    with Store(db) as store:
        store.save(name, record)
    SAVED.set("The fight was saved.")
    Audience().print_outcome(name, record, every_entry(record.log), "text", json)
    if not json:
        print("", *secret_lines(Audience().viewer(record).board()), sep="\n")


def do(
    name: FightName,
    /,
    *command: Words,
    post: PostFile = None,
    dice: Dice = None,
    dry_run: DryRun = False,
    reroll: Annotated[bool, Parameter(help="Use fresh dice, not those that were undone.")] = False,
    expect: Annotated[int | None, Parameter(help="Refuse unless this is the last entry.")] = None,
    seat: Seat = None,
    players: Players = False,
    format: Format = "text",
    db: Db = None,
    json: Json = False,
) -> None:
    """Do a command or a whole post; or undo, redo, auto or gm. See `affray fight commands`."""
    from affray.cli.fight.audience import Audience
    from affray.cli.fight.sheet_files import with_sheets_read_in
    from affray.cli.progress import TerminalProgress
    from affray.dice.typed_faces import read_faces
    from affray.referee import gate
    from affray.referee.storage.database import Store

    if post is not None:
        from affray.cli.fight.posted import PostedFile

        posted = PostedFile(post, [*command, dice, reroll], dry_run, expect=expect)
        posted.play(name, db, Audience(seat, players), format, json)
        return
    post = " ".join(["reroll"] * reroll + list(command))
    typed = None if dice is None else read_faces(dice)
    with Store(db) as store:
        name, record = store.open(name)
        record = gate.draft(record, seat) if dry_run else record
        post = with_sheets_read_in(record, post) if seat is None else post
        try:
            with TerminalProgress():
                entries = gate.do(record, post, typed, seat, expect)
        except MissingFaceError as error:
            error.fix = f"Roll it, and give --dice {','.join([*filter(None, [dice]), 'FACE'])}."
            raise
        SAVED.set("" if dry_run else "The move was saved, so do not give it again.")
        Audience(seat, players).print_outcome(name, record, entries, format, json)
    if dry_run:
        used_other_dice = typed is None and record.setup.seed is None
        notice(f"\nA dry run: nothing was kept.{' The real dice will differ.' * used_other_dice}")


def next_(
    name: FightName,
    encounter: Annotated[
        File | None, Parameter(help="Whom they meet. Without this, the series's next stage.")
    ] = None,
    /,
    *,
    dice: Dice = None,
    auto: Auto = None,
    hide: Hide = None,
    format: Format = "text",
    db: Db = None,
    json: Json = False,
) -> None:
    """Take a finished fight's party on to the next fight, in the same log."""
    from affray.cli.fight.start import opening_post
    from affray.referee.gm.series import next_fight_command
    from affray.referee.storage.database import Store

    with Store(db) as store:
        command = next_fight_command(store.open(name)[1].origin, encounter)
    post = f"{command}\n{opening_post(hide or [], auto or [])}"
    do(name, post, dice=dice, format=format, db=db, json=json)


def amend(
    name: FightName,
    entry: Annotated[int, Parameter(help="Its number in the log.")],
    /,
    *command: Words,
    post: PostFile = None,
    dice: Dice = None,
    dry_run: DryRun = False,
    db: Db = None,
    json: Json = False,
) -> None:
    """Correct an old post, and replay the later ones on their own faces."""
    if post is not None:
        from affray.cli.fight.audience import Audience
        from affray.cli.fight.posted import PostedFile

        posted = PostedFile(post, [*command, dice], dry_run, amending=entry)
        posted.play(name, db, Audience(), "text", json)
        return
    do(name, "amend", str(entry), *command, dice=dice, dry_run=dry_run, db=db, json=json)


def show(
    name: FightName,
    /,
    *,
    chances: Annotated[bool, Parameter(help="Add what attacks and defences can expect.")] = False,
    seat: Seat = None,
    players: Players = False,
    db: Db = None,
    json: Json = False,
) -> None:
    """Show the fighters, whose choice it is, and what is legal."""
    from affray.cli.fight.audience import Audience
    from affray.cli.fight.lookup import open_fight
    from affray.fight import record_of
    from affray.reports.board import board_text

    with open_fight(name, db) as fight:
        viewer = Audience(seat, players).viewer(record_of(fight))
        board, by_command = viewer.board(), viewer.chances() if chances else {}
    if json:
        extra = {"chances": {command: asdict(each) for command, each in by_command.items()}}
        print(as_json({"name": name, **asdict(board), **(extra if chances else {})}))
    else:
        print(board_text(board, by_command))


def hint(
    name: FightName,
    /,
    *,
    effort: Annotated[int | None, Parameter(help="Playouts, if it is too big to solve.")] = None,
    seat: Seat = None,
    players: Players = False,
    db: Db = None,
    csv: Csv = False,
    json: Json = False,
) -> None:
    """List each legal choice with its chance of winning."""
    from affray.cli.fight.audience import Audience
    from affray.cli.fight.lookup import open_fight
    from affray.cli.progress import TerminalProgress

    output = Output(json, csv)
    with TerminalProgress(), open_fight(name, db) as fight:
        result = Audience(seat, players).view(fight).hint(effort=effort)
    output.show(result)


def post(
    name: FightName,
    /,
    *,
    turn: Turn = None,
    round: Round = None,
    since: Annotated[int | None, Parameter(help="All from this entry on.")] = None,
    all: Annotated[bool, Parameter(help="The whole fight.")] = False,
    map: Annotated[bool, Parameter(help="End with the fight's map.")] = False,
    format: Format = "text",
    split: Split = None,
    reveal: Annotated[bool, Parameter(help="Put in what is hidden from the players.")] = False,
    seat: Seat = None,
    db: Db = None,
    json: Json = False,
) -> None:
    """Write the last command, a turn, a round or the whole fight, for players, ready to paste."""
    from affray.cli.fight.audience import Audience
    from affray.cli.fight.lookup import open_fight
    from affray.reports.posts import join_parts, post_parts

    with open_fight(name, db) as fight:
        view = Audience(seat, players=not reveal).view(fight)
        written = view.post(turn=turn, round=round, since=1 if all else since, map=map)
    parts = post_parts(written, format, split)
    print(as_json({"parts": parts}) if json else join_parts(parts))


def map_(
    name: FightName,
    file: Annotated[File | None, Parameter(help="A .png, .svg or .txt file to draw it to.")] = None,
    /,
    *,
    format: Format = "text",
    reveal: Annotated[bool, Parameter(help="Put in who is hidden from the players.")] = False,
    seat: Seat = None,
    db: Db = None,
    json: Json = False,
) -> None:
    """Draw the fight's map, for players."""
    from affray.cli.fight.audience import Audience
    from affray.cli.fight.lookup import open_fight

    with open_fight(name, db) as fight:
        drawn = Audience(seat, players=not reveal).view(fight).map()
    if file:
        drawn.save(file)
    if json:
        print(as_json(drawn.to_dict()))
    else:
        print(f"Wrote {file}." if file else drawn.render(format))


def log(
    name: FightName,
    /,
    *,
    format: Annotated[
        Literal["text", "markdown", "bbcode", "proboards", "html", "csv"],
        Parameter(help="How to mark it up."),
    ] = "text",
    split: Split = None,
    seat: Seat = None,
    players: Players = False,
    db: Db = None,
    json: Json = False,
) -> None:
    """List every entry, the undone ones too."""
    from affray.cli.fight.audience import Audience
    from affray.cli.fight.lookup import open_fight
    from affray.fight import record_of
    from affray.reports.posts import join_parts, log_csv, post_parts

    audience = Audience(seat, players)
    with open_fight(name, db) as fight:
        viewer = audience.viewer(record_of(fight))
        if json:
            entries = [asdict(logged) for logged in viewer.history()]
            print(as_json({"name": name, **asdict(viewer.board()), "entries": entries}))
        elif format == "csv":
            print(log_csv(viewer.history()), end="")
        else:
            print(join_parts(post_parts(audience.view(fight).log(), format, split)))
            if format != "text" and viewer.is_game_master and viewer.record.live_fight().screen:
                notice("\nThis shows what is hidden from the players. For theirs, add --players.")


def odds(
    name: FightName,
    /,
    *,
    by_turn: Annotated[bool, Parameter(help="Give the odds as each turn began.")] = False,
    plot: Annotated[File | None, Parameter(help="Draw those to a .png or .svg file.")] = None,
    fights: Fights = None,
    engine: Engine = "compiled",
    jobs: Jobs = None,
    seed: Seed = None,
    db: Db = None,
    csv: Csv = False,
    json: Json = False,
) -> None:
    """Say who wins from here; or, turn by turn, who was winning."""
    from affray import api
    from affray.cli.fight.lookup import open_fight
    from affray.cli.progress import TerminalProgress

    output = Output(json, csv, plot)
    with TerminalProgress(), open_fight(name, db) as fight:
        is_by_turn = by_turn or plot is not None or fight.chooser is None
        measure = api.odds_by_turn if is_by_turn else api.odds
        result = measure(fight, fights=fights, engine=engine, jobs=jobs, seed=seed)
    output.show(result)


def commands() -> None:
    """List what a game master can do in any game."""
    from affray.reports.command_help import game_masters_help

    print(game_masters_help())
