"""Plots how many pairs a roadmap joins, and how well, against its nodes, sampler and neighbours.

Run it from the top of the checkout, with prm and Matplotlib installed.
"""

import matplotlib.pyplot as plt
import numpy as np
import prm

NODES = (50, 100, 200, 400, 800, 1600)
SITE = prm.Map.load("data/office.h5")
TRUTH = prm.build(SITE, robot_radius=0.2, nodes=60, sampler="uniform", seed=99, waypoints=[])
FREE = TRUTH.matrix(TRUTH.nodes)
HAS_ROUTE = np.isfinite(FREE) & (FREE > 0)


def quality(nodes: int, sampler: str, k: int, seed: int) -> tuple[float, float]:
    """The percentage of pairs that are joined, and their mean length over the free route's."""
    roadmap = prm.build(
        SITE,
        robot_radius=0.2,
        nodes=nodes,
        sampler=sampler,
        seed=seed,
        connect=f"knn:{k}",
        waypoints=[],
    )
    ratios = roadmap.matrix(TRUTH.nodes, on="roadmap")[HAS_ROUTE] / FREE[HAS_ROUTE]
    return 100 * np.isfinite(ratios).mean(), ratios[np.isfinite(ratios)].mean()


figure, axes = plt.subplots(1, 2, figsize=(10, 3.8), layout="constrained")
for colour, sampler in enumerate(("mix", "uniform", "halton")):
    for k, line in ((6, ":"), (20, "-")):
        means = np.mean([[quality(n, sampler, k, seed) for n in NODES] for seed in range(5)], 0)
        for axis, values in zip(axes, means.T, strict=True):
            axis.semilogx(NODES, values, f"C{colour}{line}", label=f"{sampler}, knn:{k}")
for axis, title in zip(axes, ("Pairs joined, %", "Length over the free route's"), strict=True):
    axis.set(title=title, xlabel="nodes")
    axis.set_xticks(NODES, map(str, NODES))
    axis.minorticks_off()
figure.legend(*axes[0].get_legend_handles_labels(), loc="outside right center")
figure.savefig("docs/images/nodes.png", dpi=100)
