"""The answer to one question. It holds all its files, and so outlives its log."""

from __future__ import annotations

import html
import json
import os
import tempfile
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Any

import pyarrow as pa

from .messages import Error

MANIFEST = ".casemill"


def lies_within(name: str) -> bool:
    path = PurePosixPath(name)
    return bool(path.parts) and not path.is_absolute() and ".." not in path.parts


@dataclass(frozen=True, eq=False)
class Result:
    """What `casemill mine` or `casemill check` writes. In a notebook it shows as its report."""

    tables: Mapping[str, pa.Table]
    """By the name of their file in tables/, such as "dfg"."""

    files: Mapping[str, bytes]
    """By their path in the folder, such as "models/inductive.bpmn". A selection of nothing has none."""

    @property
    def summary(self) -> dict[str, Any]:
        """summary.json, and for a check conformance.json too."""
        whole = {"events": 0, "cases": 0}
        for name in ("conformance.json", "summary.json"):
            whole |= json.loads(self.files.get(name, b"{}"))
        return whole

    def save(self, folder: str | os.PathLike[str], *, force: bool = False) -> None:
        """Writes the folder. With `force` it replaces an earlier result there, and keeps files that were added."""
        place = Path(folder)
        if not self.files:
            raise Error("the selection has no events, so there is nothing to save")
        try:
            is_taken = place.exists() and any(place.iterdir())
            if is_taken and not (force and (place / MANIFEST).is_file()):
                raise Error(f"{place} exists; force=True replaces it if casemill wrote it")
            place.parent.mkdir(parents=True, exist_ok=True)
            beside = place if place.exists() else place.parent
            with tempfile.TemporaryDirectory(prefix=".casemill-saving-", dir=beside) as staging:
                self._write(Path(staging, "new"))
                self._move(Path(staging, "new"), place, is_taken)
        except OSError as error:
            raise Error(f"cannot write {place}: {error.strerror}") from None

    def _write(self, folder: Path) -> None:
        for name, content in self.files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content)

    def _move(self, staged: Path, place: Path, is_taken: bool) -> None:
        """A folder that exists stays, with its permissions."""
        if not place.exists():
            staged.rename(place)
            return
        ours = (place / MANIFEST).read_text(errors="surrogateescape").splitlines() if is_taken else []
        for name in self.files:
            if name not in ours and (place / name).exists():
                raise Error(f"{place} holds {name}, which casemill did not write; move it away")
        for name in filter(lies_within, ours[1:]):
            (place / name).unlink(missing_ok=True)
        for name in self.files:
            (place / name).parent.mkdir(exist_ok=True)
            (staged / name).rename(place / name)

    def __repr__(self) -> str:
        return "<casemill.Result of {events:,} events in {cases:,} cases>".format(**self.summary)

    def _repr_html_(self) -> str | None:
        """The sandbox keeps the report and the notebook from each other."""
        if "report.html" not in self.files:
            return None
        page = html.escape(self.files["report.html"].decode())
        frame = 'sandbox="allow-scripts allow-downloads" style="width: 100%; height: 720px; border: 0"'
        return f'<iframe title="casemill report" {frame} srcdoc="{page}"></iframe>'
