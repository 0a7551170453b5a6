"""How the peers do each task of `benches/src/tasks/`, in every configuration worth trying."""

from . import command, fits, formulas, metrics, plots, resampling, statistics, tables

__all__ = ["command", "fits", "formulas", "metrics", "plots", "resampling", "statistics", "tables"]
