"""Draws a study's summary: each plot as a PDF, and all four together as study.png."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, LogLocator, NullFormatter, PercentFormatter

from study_tables import Row

# Okabe and Ito's colours, which colour-blind readers can tell apart.
COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#f0e442", "#000000")
IDEAL = {"color": "grey", "linestyle": "--", "label": "ideal"}
TITLES = {"strong": "Strong scaling", "weak": "Weak scaling", "size": "Input size", "sweep": "Sweep"}


@dataclass
class Plots:
    kind: str
    x_name: str
    rows: list[Row]

    def column(self, name: str) -> list[float]:
        return [float(row[name]) for row in self.rows]

    @property
    def simulated(self) -> bool:
        return self.rows[0]["simulated"] == "True"

    @property
    def title(self) -> str:
        first = self.rows[0]
        events, ranks = int(first["events"]), int(first["ranks"])
        detail = {
            "strong": f"{events:,} events",
            "weak": f"{events // ranks:,} events per rank",
            "size": f"{ranks} ranks",
            "sweep": f"{events:,} events, {ranks} ranks",
        }
        return f"{TITLES[self.kind]}{' (simulated)' * self.simulated}: {detail[self.kind]}"

    def x_axis(self, axes: Any, evenly: bool = False) -> list[float]:
        xs = [float(place) for place in range(len(self.rows))]
        if self.kind != "sweep" and not evenly:
            xs = self.column("input_bytes" if self.kind == "size" else "ranks")
            axes.set_xscale("log")
        axes.set_xticks(xs, [row["point"] for row in self.rows])
        axes.set_xticks([], minor=True)
        axes.set_xlabel(self.x_name)
        axes.spines[["top", "right"]].set_visible(False)
        axes.grid(axis="y", alpha=0.3)
        axes.set_axisbelow(True)
        return xs

    def lines(self, axes: Any, xs: list[float], whole: list[float], engine: list[float]) -> None:
        axes.plot(xs, whole, "o-", color=COLOURS[0], label="simulated" if self.simulated else "whole process")
        if not self.simulated:
            axes.plot(xs, engine, "s-", color=COLOURS[1], markersize=4, label="without the launcher")
        axes.legend(frameon=False)

    def time(self, axes: Any) -> None:
        xs, seconds = self.x_axis(axes), self.column("seconds")
        ideal = {
            "strong": [seconds[0] * xs[0] / x for x in xs if x],
            "weak": [seconds[0]] * len(xs),
            "size": [seconds[-1] * x / xs[-1] for x in xs if xs[-1]],
        }
        if self.kind in ideal:
            axes.plot(xs, ideal[self.kind], **IDEAL)
        axes.vlines(xs, self.column("min_s"), self.column("max_s"), color=COLOURS[0])
        self.lines(axes, xs, seconds, self.column("engine_s"))
        y_axis(axes, "Seconds (median and range)", logarithmic=self.kind in ("strong", "size"))

    def speedup(self, axes: Any) -> None:
        xs = self.x_axis(axes)
        ideal = [x / xs[0] for x in xs]
        axes.plot(xs, ideal, **IDEAL)
        engine = [share * best for share, best in zip(self.column("engine_efficiency"), ideal)]
        self.lines(axes, xs, self.column("speedup"), engine)
        y_axis(axes, "Scaled speed-up" if self.kind == "weak" else "Speed-up", logarithmic=True)

    def efficiency(self, axes: Any) -> None:
        xs = self.x_axis(axes)
        axes.plot(xs, [1] * len(xs), **IDEAL)
        self.lines(axes, xs, self.column("efficiency"), self.column("engine_efficiency"))
        y_axis(axes, "Efficiency")
        axes.yaxis.set_major_formatter(PercentFormatter(1))

    def rate(self, axes: Any) -> None:
        sizes = self.column("input_bytes")
        whole, engine = ([b / 1e6 / s for b, s in zip(sizes, self.column(n))] for n in ("seconds", "engine_s"))
        self.lines(axes, self.x_axis(axes), whole, engine)
        y_axis(axes, "MB a second")

    def memory(self, axes: Any) -> None:
        axes.bar(
            self.x_axis(axes, evenly=True), [b / (1 << 20) for b in self.column("peak_rss_bytes")], color=COLOURS[0]
        )
        y_axis(axes, "MiB of all simulated ranks" if self.simulated else "MiB of the largest rank")

    def phases(self, axes: Any) -> None:
        """Where the points differ in their work, shares tell more than seconds."""
        names = [name for name in self.rows[0] if name.startswith("phase_")]
        parts = {name[len("phase_") : -len("_s")]: (self.column(name), colour) for name, colour in zip(names, COLOURS)}
        parts["launcher"] = (self.column("launcher_s"), "lightgrey")
        totals = [sum(point) for point in zip(*(seconds for seconds, _ in parts.values()))]
        as_shares = self.kind in ("strong", "size")
        xs, below = self.x_axis(axes, evenly=True), [0.0] * len(self.rows)
        for name, (seconds, colour) in parts.items():
            heights = [part / total if as_shares else part for part, total in zip(seconds, totals)]
            if any(heights):
                axes.bar(xs, heights, bottom=below, label=name, color=colour)
                below = [low + height for low, height in zip(below, heights)]
        handles, labels = axes.get_legend_handles_labels()
        axes.legend(handles[::-1], labels[::-1], frameon=False, loc="upper left", bbox_to_anchor=(1, 1))
        y_axis(axes, f"{'Time' if as_shares else 'Seconds'} by phase (ranks' mean)")
        if as_shares:
            axes.yaxis.set_major_formatter(PercentFormatter(1))


def y_axis(axes: Any, name: str, logarithmic: bool = False) -> None:
    axes.set_ylabel(name)
    low, high = axes.dataLim.intervaly
    if logarithmic and high > 4 * low:
        axes.set_yscale("log")
        axes.yaxis.set_major_locator(LogLocator(subs=(1, 2, 5) if high < 1000 * low else (1,)))
        axes.yaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:g}"))
        axes.yaxis.set_minor_formatter(NullFormatter())
    else:
        axes.set_ylim(0, 1.08 * high)


def draw(kind: str, option: str | None, rows: list[Row], folder: Path) -> None:
    plots = Plots(kind, {"size": "Size of the log", "sweep": f"--{option}"}.get(kind, "Ranks"), rows)
    middle = (plots.speedup, plots.efficiency) if kind in ("strong", "weak") else (plots.rate, plots.memory)
    together = Figure(figsize=(10, 7), layout="constrained")
    together.suptitle(plots.title)
    for place, plot in enumerate((plots.time, *middle, plots.phases), start=1):
        plot(together.add_subplot(2, 2, place))
        alone = Figure(figsize=(5.5, 4), layout="constrained")
        plot(alone.add_subplot(title=plots.title))
        alone.savefig(folder / f"{plot.__name__}.pdf")
    together.savefig(folder / "study.png", dpi=100)
