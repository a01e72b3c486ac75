"""The options that commands share."""

from typing import Annotated, Literal

from cyclopts import Parameter

from affray.cli.completion import File, saved_fights

Encounter = Annotated[File, Parameter(help="A file, or an example that `affray systems` lists.")]
Set = Annotated[
    list[str] | None,
    Parameter(help="PATH=VALUE changes any value, as in Kai.speed=35. Repeat it.", json_list=False),
]
Seed = Annotated[int | None, Parameter(help="The same seed gives the same dice.")]
Fights = Annotated[int | None, Parameter(help="Simulate just so many fights.")]
Engine = Annotated[Literal["compiled", "interpreted"], Parameter(help="Both play the same fights.")]
Jobs = Annotated[int | None, Parameter(help="How many cores to use. By default, all.")]
Scheduler = Annotated[str | None, Parameter(help="Work on the dask cluster there.")]
Json = Annotated[bool, Parameter(help="Print one JSON document, and nothing else.")]
Format = Annotated[
    Literal["text", "markdown", "bbcode", "proboards", "html"],
    Parameter(help="How to mark up the narration."),
]
Csv = Annotated[bool, Parameter(help="Print the figures as CSV.")]
Plot = Annotated[File | None, Parameter(help="Draw a chart to a .png or .svg file.")]
Exact = Annotated[bool, Parameter(help="Solve it exactly, even if that takes long.")]
Memory = Annotated[float, Parameter(help="The most GB for an exact answer. By default, 2.")]
Effort = Annotated[
    int | None, Parameter(help="Playouts a choice, where best play must search. By default, 6000.")
]
Db = Annotated[File | None, Parameter(help="The database of saved fights, in place of the usual.")]
Auto = Annotated[
    list[str] | None,
    Parameter(help="A fighter or side that its tactics play. Repeat it.", json_list=False),
]
Hide = Annotated[
    list[str] | None,
    Parameter(
        help="A fighter to hide from the players; 'Ogre health' for its numbers.", json_list=False
    ),
]
FightName = Annotated[str, Parameter(help="The saved fight.", completer=saved_fights)]
Players = Annotated[bool, Parameter(help="Leave out what is hidden from the players.")]
