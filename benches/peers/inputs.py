"""The data of one workload, as `cargo xtask compare` wrote it."""

import json
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import polars as pl
from numpy.typing import NDArray

Array = NDArray[Any]


class Inputs:
    def __init__(self, folder: Path) -> None:
        about = json.loads((folder / "about.json").read_text())
        self.folder = folder
        self.task: str = about["task"]
        self.file: str = about["file"]
        self.ours: Array = self.read("answer")
        self.allowance: float = about["tolerance"] * np.abs(self.ours).max()
        self.y: Array = self.read("y").astype(int if about["has_classes"] else float)
        self.weights: Array | None = self.read("weights") if about["weighted"] else None
        self.groups: Array = self.read("groups").astype(int)
        self.x: Array = self.read("x").reshape(len(self.y), -1)
        if about["layout"] == "Columns":
            self.x = np.asfortranarray(self.x)
        elif about["layout"] == "Strided":
            self.x = np.repeat(self.x, 2, axis=1)[:, ::2]

    def read(self, name: str) -> Array:
        return np.fromfile(self.folder / f"{name}.f64", dtype="<f8")

    def agrees(self, answer: list[float]) -> bool:
        return bool(np.abs(self.ours - answer).max() <= self.allowance)

    @property
    def second(self) -> Array:
        """The first column, as a second sample beside the response."""
        return self.x[:, 0]

    @cached_property
    def group_names(self) -> Array:
        return np.array([f"g{group:03}" for group in self.groups])

    @cached_property
    def columns(self) -> dict[str, Array]:
        columns = {f"x{index}": column.copy() for index, column in enumerate(self.x.T)}
        return columns | {"y": self.y} | ({"g": self.group_names} if self.groups.size else {})

    @cached_property
    def table(self) -> Any:
        return pl.DataFrame(self.columns)

    @cached_property
    def frame(self) -> Any:
        return pd.DataFrame(self.columns)

    @cached_property
    def folds(self) -> list[tuple[Array, Array]]:
        """The folds that fitcheck uses. It makes them on the clock; the peers get them free."""
        tests = np.split(self.read("tests").astype(int), self.read("ends").astype(int)[:-1])
        return [(np.setdiff1d(np.arange(len(self.y)), test), test) for test in tests]
