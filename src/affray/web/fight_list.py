"""The list of saved fights, with how each stands."""

from affray.errors import AffrayError
from affray.referee.statuses import winner_of
from affray.referee.views.viewer import Viewer
from affray.web.bodies import Json
from affray.web.store import ServerStore


class FightList:
    """A log only ever grows, so a fight is opened again only once its length has changed."""

    def __init__(self, store: ServerStore) -> None:
        self._store, self._summaries = store, dict[tuple[int, int | None], Json]()

    def now(self) -> list[Json]:
        """Return each fight's id, name and summary, the newest first."""
        lengths, summaries, listed = self._store.log_lengths(), {}, []
        for id, name in self._store.fights():
            key = id, lengths.get(id)
            try:
                summary = summaries[key] = self._summaries.get(key) or self._summary_of(id)
            except AffrayError as error:
                summary = {"trouble": error.cause}
            listed.append({"id": id, "name": name} | summary)
        self._summaries = summaries
        return listed

    def _summary_of(self, id: int) -> Json:
        record = self._store.database.open_by_id(id)
        live = record.live_fight()
        return {
            "system": live.fight.system.name,
            "round": live.fight.round,
            "over": live.fight.over,
            "winner": winner_of(live.encounter, live.fight),
            "chooser": next(iter(Viewer(record, None).order(live)), None),
            "played": record.last.time[:10],
        }
