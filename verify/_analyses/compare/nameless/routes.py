"""Ways through a chart."""

from dataclasses import dataclass

from rulespec._core.system import Move
from verify._engines.likeness.charts import Spot
from verify._engines.likeness.futures import Futures


@dataclass(frozen=True, eq=False, slots=True)
class Route:
    """To `end`, by the way out of `before.end` that has this number."""

    end: Spot
    before: "Route | None" = None
    way: int = 0

    def onward(self) -> list["Route"]:
        return [Route(target, self, way) for way, target in enumerate(self.end.after)]

    def since(self, start: "Route | None" = None) -> list["Route"]:
        """Each beginning of this route that goes further than `start`, the shortest first."""
        routes, route = [], self
        while route is not start and route.before:
            routes.append(route)
            route = route.before
        return routes[::-1]

    def moves(self, start: "Route | None" = None) -> list[Move]:
        steps = ((route.before.end.moves, route.way) for route in self.since(start) if route.before)
        return [moves[way] for moves, way in steps if moves]


def passing(route: Route, futures: Futures, depth: int | None = None) -> list[Route]:
    """The route, and a shortest way on to each spot that comes with nothing decided."""
    routes, seen = [route], {route.end}
    for known in routes:
        for further in known.onward() if futures.is_passed(known.end, depth) else ():
            if further.end not in seen:
                seen.add(further.end)
                routes.append(further)
    return routes
