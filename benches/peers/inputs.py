"""The data of one workload, as `cargo xtask compare` wrote it."""

import json
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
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

    @cached_property
    def folds(self) -> list[tuple[Array, Array]]:
        """The folds that fitcheck uses. It makes them on the clock; the peers get them free."""
        tests = np.split(self.read("tests").astype(int), self.read("ends").astype(int)[:-1])
        return [(np.setdiff1d(np.arange(len(self.y)), test), test) for test in tests]
