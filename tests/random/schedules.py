"""Judges a fleet's schedule, with none of prm's code.

`routes` have `points`, `times`, `after` and `start`. Places divided by `radii` lie in the space
where a robot is a ball of radius 1.
"""

import itertools

import numpy as np

TOUCHING = 2 * (1 - 1e-5)


def least_distance(before, after):
    """Between any two robots that go evenly from one row of places to the next."""
    first, second = np.triu_indices(len(before), 1)
    apart = before[first] - before[second]
    drift = after[first] - after[second] - apart
    when = (-(apart * drift).sum(1) / (drift * drift).sum(1).clip(1e-300)).clip(0, 1)
    return np.linalg.norm(apart + when[:, None] * drift, axis=1).min(initial=np.inf)


def lines_of(routes, radii):
    return [np.divide(route.points if route else [route.start], radii) for route in routes]


def assert_apart_on_time(routes, radii, speed):
    clocks = [route.times if route else [0] for route in routes]
    for route in filter(None, routes):
        steps = np.linalg.norm(np.diff(route.points, axis=0), axis=1)
        assert route.times[0] == 0 and (steps <= np.diff(route.times) * speed + 1e-6).all()
    times = np.unique(np.concatenate(clocks))
    places = [
        [np.interp(times, clock, axis) for axis in line.T]
        for clock, line in zip(clocks, lines_of(routes, radii), strict=True)
    ]
    for before, after in itertools.pairwise(np.transpose(places, (2, 0, 1))):
        assert least_distance(before, after) >= TOUCHING, "two robots overlap"


def drive_by_the_lists(routes, radii, rng):
    """Each robot goes at a random pace, often stands for a while, and knows only its `after`."""
    lines = lines_of(routes, radii)
    last = np.array([len(line) - 1 for line in lines])
    progress, resumes = np.zeros(len(lines)), np.zeros(len(lines))
    paces = rng.uniform(0.2, 2, len(lines))
    here = np.array([line[0] for line in lines])

    def may_go(robot):
        waits = routes[robot].after
        waits = waits[waits[:, 0] == progress[robot]]
        return (progress[waits[:, 1]] >= waits[:, 2]).all()

    while (progress < last).any():
        free = [robot for robot in np.flatnonzero(progress < last) if may_go(robot)]
        assert free, "the robots are in a deadlock"
        now, there = resumes[free].min(), here.copy()
        for robot in (robot for robot in free if resumes[robot] <= now):
            point = int(progress[robot])
            progress[robot] = min(progress[robot] + paces[robot] * rng.random(), point + 1)
            way = lines[robot][point + 1] - lines[robot][point]
            there[robot] = lines[robot][point] + (progress[robot] - point) * way
            resumes[robot] = now + (rng.integers(40) if rng.random() < 0.05 else 1)
        assert least_distance(here, there) >= TOUCHING, "two robots collide"
        here = there
