"""A log that has been read, and the ways to get one."""

from __future__ import annotations

import json
import os
import re
import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Protocol

import pyarrow as pa
import pyarrow.parquet as pq

from . import frames, program
from .client import Client, Gone
from .keywords import Keywords, documented
from .messages import WARNING, Error, tell
from .result import Result, lies_within
from .server import Server
from .tables import Tables, in_zone, reader_of

# Such a ' keeps a spreadsheet from running a cell of a saved file, and has no place in a table.
GUARDED = re.compile(rb"'[-+=@\t\r]")


class ArrowStream(Protocol):
    def __arrow_c_stream__(self, requested_schema: Any = None) -> Any: ...


PathName = str | os.PathLike[str]
Source = PathName | Sequence[PathName] | ArrowStream


class Log:
    """A log that the ranks hold. It ends with its `with` block, with close(), or when nothing refers to it."""

    url: str
    """Opens the log in a browser, and gives connect() the same log. Whoever has it can read the log."""

    def __init__(self, url: str, quiet: bool, server: Server | None = None, schema: pa.Schema | None = None) -> None:
        self.url, self._server, self._schema = url, server, schema
        self._client: Client | None = Client(url, quiet)
        self._about = self._client.ask("log")
        self._keywords = Keywords(self._about["options"])

    @documented("mine")
    def mine(self, **options: Any) -> Result:
        """Mines the cases that the options select."""
        return self._result({"command": "mine", "arguments": self._keywords.words(options)})

    @documented("check")
    def check(self, model: PathName | None = None, **options: Any) -> Result:
        """Checks the selected cases against a BPMN, PNML or PTML file, or else the one that the log was opened with."""
        request = {"command": "check", "arguments": self._keywords.words(options)}
        if model is None:
            return self._result(request)
        try:
            content = Path(model).read_bytes()
        except OSError as error:
            raise Error(f"cannot read {model}: {error.strerror}") from None
        return self._result(request | {"model": os.fsdecode(model)}, content)

    @documented("convert")
    def events(self, **options: Any) -> pa.Table:
        """The selected events, with the columns that `casemill convert` writes."""
        _, files = self._ask({"command": "convert", "arguments": self._keywords.words(options)})
        table = in_zone(pq.read_table(reader_of(files["events.parquet"])), self._about["timezone"])
        came_in = dict(zip(self._schema.names, self._schema.types)) if self._schema else {}
        roles = {"start": None, "end": None, **self._about["roles"]}
        for index, name in enumerate(table.column_names):
            if kind := came_in.get(roles.get(name, name)):
                table = table.set_column(index, name, frames.retyped(table.column(index), kind))
        return table

    def close(self) -> None:
        """Ends the ranks, unless they came from connect(). Results stay usable."""
        self._client = None
        if self._server:
            self._server.close()

    def __enter__(self) -> Log:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        state = "" if self._client else ", closed"
        return "<casemill.Log {name}: {events:,} events in {cases:,} cases{0}>".format(state, **self._about)

    def _result(self, request: dict[str, Any], attached: bytes = b"") -> Result:
        head, files = self._ask(request, attached)
        raw = files
        if any(GUARDED.search(content) for name, content in files.items() if name.endswith(".csv")):
            _, raw = self._fetch(request | {"arguments": [*request["arguments"], "--raw-text"]}, attached)
        return Result(
            Tables(raw, {name: dict(columns) for name, columns in head["types"].items()}, self._about["timezone"]),
            files,
        )

    def _ask(self, request: dict[str, Any], attached: bytes = b"") -> tuple[dict[str, Any], dict[str, bytes]]:
        head, files = self._fetch(request, attached)
        if self._client and not self._client.quiet:
            tell(head["notices"], (WARNING, "--"))  # one that blames an option tells of a likely slip
        return head, files

    def _fetch(self, request: dict[str, Any], attached: bytes) -> tuple[dict[str, Any], dict[str, bytes]]:
        """The answer is a line of JSON, and then the files that it lists."""
        if not self._client:
            raise Error("the log is closed")
        try:
            with self._client.post("files", request, attached) as response:
                head = json.loads(response.readline())
                files = {name: response.read(size) for name, size in head["files"].items() if lies_within(name)}
                if {name: len(content) for name, content in files.items()} != head["files"]:
                    raise Gone("the server ended in the midst of its answer")
                return head, files
        except Gone as gone:
            raise Error(self._server.cause_of_end() if self._server else str(gone)) from None


def paths_of(source: Any) -> list[str]:
    paths = [source] if isinstance(source, (str, os.PathLike)) else source
    if not isinstance(paths, (list, tuple)) or not all(isinstance(path, (str, os.PathLike)) for path in paths):
        raise Error(f"a log is a path, a list of paths, or a table with __arrow_c_stream__, not {type(source)}")
    return [os.fsdecode(path) for path in paths]


def start(server: Server, source: Source, ranks: int | None, options: Mapping[str, Any]) -> Log:
    options = dict(options)
    quiet, folder, schema = bool(options.pop("quiet", False)), server.folder / "table", None
    if hasattr(source, "__arrow_c_stream__"):
        source, schema = folder, frames.write(source, folder)
        options["timezone"] = options.get("timezone") or frames.zone_of(schema)
    arguments = [*Keywords(program.find().options).words(options), "--", *paths_of(source)]
    try:
        log = Log(server.start(arguments, ranks, quiet), quiet, server, schema)
    except Error as error:
        raise Error(frames.reword(str(error), folder)) from None
    shutil.rmtree(folder, ignore_errors=True)
    tell(frames.reword(notice, folder) for notice in log._about["notices"] if not quiet)
    return log


@documented("explore")
def open(log: Source, *, ranks: int | None = None, **options: Any) -> Log:
    """Reads a log for many questions, on `ranks` processes (default: one for each core).

    A log is a path, a list of paths, or a table of pandas, Polars, DuckDB or pyarrow.
    """
    server = Server()
    try:
        return start(server, log, ranks, options)
    except BaseException:
        server.close()
        raise


def connect(url: str, *, quiet: bool = False) -> Log:
    """The log of a `casemill explore` that is running, by the address that it printed."""
    return Log(url, quiet)


@documented("explore", "mine")
def mine(log: Source, *, ranks: int | None = None, **options: Any) -> Result:
    """Reads a log as open() does, and mines it once."""
    at_start, question = Keywords(program.find().options).split(options, "mine")
    with open(log, ranks=ranks, **at_start) as opened:
        return opened.mine(**question)


@documented("explore", "check")
def check(log: Source, model: PathName, *, ranks: int | None = None, **options: Any) -> Result:
    """Reads a log as open() does, and checks it once against a BPMN, PNML or PTML file."""
    at_start, question = Keywords(program.find().options).split(options, "check")
    with open(log, ranks=ranks, **at_start) as opened:
        return opened.check(model, **question)
