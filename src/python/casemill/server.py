"""A `casemill explore` that belongs to this interpreter."""

from __future__ import annotations

import contextlib
import json
import os
import re
import select
import subprocess
import sys
import tempfile
import weakref
from pathlib import Path
from typing import IO

from . import program
from .messages import Error, Progress

LAST_BYTES = 8192
SERVERS: weakref.WeakSet[Server] = weakref.WeakSet()


def let_go(keeper: subprocess.Popen[bytes], *streams: IO[bytes]) -> None:
    for stream in streams:
        with contextlib.suppress(OSError):
            stream.close()
    keeper.wait()


class Server:
    """Begins as a temporary folder, in which the log may be put before the start."""

    def __init__(self) -> None:
        self.messages = tempfile.TemporaryFile("a+b", buffering=0)
        # In a session of its own, so that Ctrl-C stops a question and not the server.
        keeper = subprocess.Popen(
            [sys.executable, "-I", "-S", Path(__file__).with_name("keeper.py")],
            bufsize=0,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self.messages,
            env=program.environment() | {"TMPDIR": tempfile.gettempdir()},
            start_new_session=True,
        )
        assert keeper.stdin and keeper.stdout
        self.lifeline, self.output = keeper.stdin, keeper.stdout
        self.close = weakref.finalize(self, let_go, keeper, self.lifeline, self.output, self.messages)
        SERVERS.add(self)
        self.folder = Path(json.loads(self.read_line(Progress(quiet=True))))

    def start(self, arguments: list[str], ranks: int | None, quiet: bool) -> str:
        """Returns the address, once the log is read."""
        command = [*program.find().launch(ranks), "explore", "--no-browser", "--progress=bar", *arguments]
        if any("\0" in word for word in command):
            raise Error("a path or a keyword holds a NUL character")
        self.lifeline.write(json.dumps(command).encode() + b"\n")
        with Progress(quiet) as progress:
            while not (line := self.read_line(progress)).startswith("http://"):
                pass  # a launcher's greeting
        return line.strip()

    def read_line(self, progress: Progress) -> str:
        output = select.poll()
        output.register(self.output)
        while not output.poll(100):
            if progress.is_due() and (bars := re.findall("\r([^\r\n]+)\033", self.last_messages())):
                progress.show(bars[-1])
        line: bytes = self.output.readline()
        if not line:
            raise Error(self.cause_of_end())
        return line.decode(errors="replace")

    def last_messages(self) -> str:
        size = os.fstat(self.messages.fileno()).st_size
        return os.pread(self.messages.fileno(), LAST_BYTES, max(size - LAST_BYTES, 0)).decode(errors="replace")

    def cause_of_end(self) -> str:
        text = re.sub("\r[^\r\n]*\033.K", "", self.last_messages())
        _, is_ours, cause = text.rpartition("casemill: error: ")
        others = [line for line in text.splitlines() if not line.startswith("casemill: ")]
        return cause.strip() if is_ours else "\n".join(["casemill has ended; it may have run out of memory", *others])


def disown_servers() -> None:
    """A forked child must neither end its parent's servers nor keep them alive."""
    for server in SERVERS:
        server.close.detach()
        server.lifeline.close()


os.register_at_fork(after_in_child=disown_servers)
