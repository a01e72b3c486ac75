"""A square grid as the ground. A fighter's position is the top left one of their cells."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from affray.compiler_hints import out_of_line
from affray.engine.actions import NOBODY, Action, Aim, Way, cell_of
from affray.engine.sheet import ANYWHERE
from affray.engine.space import areas, cell_choices, paths
from affray.engine.space.cells import NOWHERE, cell_at, cell_name, column_of, nearest_of, row_of
from affray.engine.space.ground import Approach, Area, Ground, Placing, Route
from affray.engine.space.search import Guide, guide_round_walls, is_noticed
from affray.engine.space.terrain import STEP, Terrain
from affray.engine.space.walks import NO_WAY, rough_walk_cost

if TYPE_CHECKING:
    from affray.engine.fighter import Fighter
    from affray.engine.state import AnyFight

_NEAR = 3  # within so many moves of a target, it is worth looking to the sides for a shot


@dataclass(frozen=True, eq=False)
class Grid(Ground):
    terrain: Terrain

    @property
    def is_a_map(self) -> bool:
        return True

    def name_of(self, position: int) -> str:
        return cell_name(position)

    def distance(self, one: Fighter, other: Fighter) -> int:
        apart = self.terrain.cells_apart(one.position, one.cells, other.position, other.cells)
        return apart * self.terrain.cell

    def sees(self, me: Fighter, other: Fighter) -> bool:
        return self.terrain.sees(me.position, me.cells, other.position, other.cells)

    @out_of_line
    def in_reach(self, me: Fighter, other: Fighter, reach: int) -> bool:
        return paths.reaches(self.terrain, me.position, me.cells, other, reach)

    def in_area(self, me: Fighter, area: Area, aim: Fighter, cell: int, other: Fighter) -> bool:
        cell = cell or nearest_of(aim.position, aim.cells, me.position)
        return areas.catches(self.terrain, me, area, cell, other)

    @out_of_line
    def gap_to(self, me: Fighter, other: Fighter, reach: int) -> int:
        if paths.reaches(self.terrain, me.position, me.cells, other, reach):
            return 0
        cell = self.terrain.cell
        cost = rough_walk_cost(self.terrain, me.position, me.cells, other.position, other.cells)
        walk = cost // STEP * cell if cost < NO_WAY else ANYWHERE // 2 + self.distance(me, other)
        return max(cell, walk - max(0, reach - cell))

    def shortest_move(self) -> int:
        return self.terrain.cell

    @out_of_line
    def route(self, fight: AnyFight, me: Fighter, way: int, landmark: Fighter, most: int) -> Route:
        terrain, cells = self.terrain, most // self.terrain.cell
        if way == Way.TOWARD:
            return paths.toward_fighter(fight, terrain, me, cells, landmark, 0)
        if way == Way.AWAY:
            return paths.away(fight, terrain, me, cells, landmark)
        if way > 0:  # it was judged and priced before it was made
            return Route(way, most)
        guide = guide_round_walls(terrain, me, cells, cell_of(way), 0)
        return paths.toward(fight, terrain, me, cells, guide, NOBODY, 0)

    def stopped_short(self, fight: AnyFight, me: Fighter, route: Route) -> Route:
        if route.length and any(other.is_hidden for other in fight.fighters):
            walked = paths.until_bumping(fight, self.terrain, me, route.goal)
            return route if walked.goal == route.goal else walked
        return route

    @out_of_line
    def steps_until_leaving(
        self, fight: AnyFight, me: Fighter, goal: int, other: Fighter, reach: int
    ) -> int:
        was_in_reach = False
        for steps, cell in enumerate(paths.search_to(fight, self.terrain, me, goal).path(goal)):
            is_in_reach = paths.reaches(self.terrain, cell, me.cells, other, reach)
            if was_in_reach and not is_in_reach:
                return steps - 1
            was_in_reach = is_in_reach
        return -1

    @out_of_line
    def first_steps(self, fight: AnyFight, me: Fighter, goal: int, steps: int) -> Route:
        """Someone may have come into the way since the move began, and it then goes nowhere."""
        search = paths.search_to(fight, self.terrain, me, goal)
        cell = search.path(goal)[steps]
        return Route(cell, search.length(cell)) if search.has_found(cell) else Route(me.position, 0)

    def room_near(self, fight: AnyFight, me: Fighter, position: int) -> int:
        return paths.room_near(fight, self.terrain, me, position) or position

    @out_of_line
    def keeps_sides_apart(self, fight: AnyFight) -> bool:
        regions = self.terrain.regions
        for me in fight.fighters:
            for other in fight.fighters:
                are_foes = me.takes_part and other.takes_part and me.side != other.side
                if are_foes and regions[me.position] == regions[other.position]:
                    return False
        return True

    @out_of_line
    def approach(
        self, fight: AnyFight, me: Fighter, other: Fighter, reach: int, most: int
    ) -> Approach:
        terrain, cells = self.terrain, most // self.terrain.cell
        route = Route(me.position, 0)
        if cells > 0 and not self.in_reach(me, other, reach):
            could_shoot = terrain.cell < reach and self.distance(me, other) <= reach + most
            if (
                could_shoot
                and self.distance(me, other) <= _NEAR * most
                and not self.sees(me, other)
            ):
                route = paths.toward(fight, terrain, me, cells, Guide(), other.id, reach)
            if route.length == 0:
                route = paths.toward_fighter(fight, terrain, me, cells, other, reach)
        arrives = paths.reaches(terrain, route.goal, me.cells, other, reach)
        return Approach(route.length, arrives, route.goal, me.id)

    def imagined_position(self, me: Fighter, other: Fighter, gap: int) -> int:
        """On top of the other, as far as the map's edges allow."""
        column = min(column_of(other.position), self.terrain.width - me.cells + 1)
        row = min(row_of(other.position), self.terrain.height - me.cells + 1)
        return cell_at(column, row) if gap else me.position

    @out_of_line
    def retreat(
        self, fight: AnyFight, me: Fighter, foe: Fighter, reach: int, most: int, danger: int
    ) -> Approach:
        terrain, cell = self.terrain, self.terrain.cell
        danger = max(danger, cell)
        if (
            not danger - most
            < paths.safety(fight, terrain, me, me.position) * cell
            <= danger
            < reach
        ):
            return Approach()
        route = paths.safest(fight, terrain, me, most // cell, foe.id, reach)
        is_safe = paths.safety(fight, terrain, me, route.goal) * cell > danger
        return Approach(route.length, True, route.goal, me.id) if is_safe else Approach()

    @out_of_line
    def best_placing(self, fight: AnyFight, me: Fighter, area: Area, worths: list[int]) -> Placing:
        terrain, best = self.terrain, Placing(NOWHERE, 0)
        known = [
            it.id
            for it in fight.fighters
            if worths[it.id] and (it.id == me.id or is_noticed(me, it))
        ]
        for cell in areas.cells_to_try(fight, terrain, me, area):
            worth = 0
            for id in known:
                if areas.may_catch(terrain, me, area, cell, fight.fighters[id]):
                    if areas.catches(terrain, me, area, cell, fight.fighters[id]):
                        worth += worths[id]
            best = Placing(cell, worth) if worth > best.worth else best
        return best

    @out_of_line
    def priced(self, fight: AnyFight, me: Fighter, action: Action) -> Action:
        cell = action.way
        if cell <= Way.AWAY or fight.system.aim(me, action) != Aim.LANDMARK:
            return action
        if cell_choices.cannot_stand(fight, self.terrain, me, cell, False):
            return action._replace(amount=0)
        search = paths.search_to(fight, self.terrain, me, cell)
        return action._replace(amount=search.length(cell) if search.has_found(cell) else 0)

    @out_of_line
    def refusal(
        self, fight: AnyFight, me: Fighter, action: Action, aim: Aim, target: Fighter
    ) -> str:
        terrain, cell = self.terrain, cell_of(action.way)
        if cell and not terrain.has(cell):
            return f"{cell_name(cell)} is off the map"
        if aim != Aim.LANDMARK and cell:
            return cell_choices.cannot_place(
                terrain, me, fight.system.area(fight, me, action), cell
            )
        if aim != Aim.LANDMARK:
            return "" if self.sees(me, target) else f"a wall is between {me.name} and {target.name}"
        if action.way > Way.AWAY:
            return cell_choices.cannot_move_to(fight, terrain, me, action)
        if action.way == Way.TOWARD and self.in_reach(me, target, 0):
            return f"{me.name} is already next to {target.name}"
        most = action.amount or cell_choices.longest_move(fight, terrain, me, action) * terrain.cell
        if self.route(fight, me, action.way, target, most).length:
            return ""
        return f"that move takes {me.name} no {'farther' if action.way == Way.AWAY else 'nearer'}"

    def offer_cells(
        self, fight: AnyFight, me: Fighter, action: Action, aim: Aim, legal: list[Action]
    ) -> None:
        if aim == Aim.LANDMARK:
            cell_choices.offer_moves(fight, self.terrain, me, action, legal)
        else:
            cell_choices.offer_placings(fight, self.terrain, me, action, legal)
