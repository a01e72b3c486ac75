import json
from dataclasses import asdict

import affray
from affray.fight import record_of
from affray.referee.views.viewer import Viewer
from affray.web.json_text import json_line
from affray.web.seat_views import SeatViews
from tests.staging import micle_tables

POSTS = (
    "gm next A",
    'B: queue [["blast A"]]',
    "gm hide C",
    "gm secretly note the moat",
    "gm hide B health",
    "auto",
    "auto",
    "undo 2",
    "redo",
    "gm next C",
    "gm unhide C",
    "gm rename C to D",
    "auto",
    "reroll auto",
    "gm stop",
    "reveal",
)


def test_views_that_are_shared_and_kept_up_are_those_that_each_seat_would_get_afresh():
    fight = affray.Fight(micle_tables({}, {}, {"name": "C"}), seed=1)
    record, nobody = record_of(fight), frozenset()
    kept = SeatViews(record)
    for post in POSTS:
        fight.do(post)
        for seat in (None, "B", "A", "blue", ""):
            view = kept.of(seat, nobody, {})
            assert view == SeatViews(record).of(seat, nobody, {}), (post, seat)
            whole = asdict(Viewer(record, seat).board())
            if not view.board["your_choice"]:
                whole |= {"choices": [], "options": [], "question": None, "waiting_for": None}
            assert json.dumps({key: view.board[key] for key in whole}) == json.dumps(whole)
            assert json.loads(json_line(view.since(None))) == json.loads(
                json.dumps(view.since(None))
            )


def test_an_event_of_a_stream_is_one_line_whatever_its_text():
    for text in ("a\nb\x85c\u2028d\u2029 → é", "\ud800\u2028"):
        (line,) = json_line([text]).encode().decode().splitlines()
        assert json.loads(line) == [text]
