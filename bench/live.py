"""Questions to a running `casemill explore`, with their times."""

from __future__ import annotations

import contextlib
import http.client
import json
import re
import subprocess
import time
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from runs import Failure, environment

Ask = Callable[[Sequence[str], Sequence[str]], "tuple[Any, float]"]


@contextlib.contextmanager
def exploring(casemill: Sequence[object], log: object) -> Iterator[Ask]:
    """Gives a function from arguments and tables to the answer, and the seconds up to its last byte."""
    command = [*map(str, casemill), "explore", str(log), "--no-browser", "--quiet"]
    with subprocess.Popen(command, env=environment(), stdin=subprocess.DEVNULL, stdout=subprocess.PIPE) as server:
        assert server.stdout
        address = re.match(r"http://127.0.0.1:(\d+)/#token=(\w+)", server.stdout.readline().decode())

        def ask(arguments: Sequence[str], tables: Sequence[str]) -> tuple[Any, float]:
            if not address:
                raise Failure("casemill explore did not start")
            request = json.dumps({"arguments": arguments, "tables": tables})
            began = time.perf_counter()
            with contextlib.closing(http.client.HTTPConnection("127.0.0.1", int(address[1]))) as connection:
                connection.request("POST", "/api/query", request, {"Authorization": f"Bearer {address[2]}"})
                answer = connection.getresponse().read()
            seconds = time.perf_counter() - began
            if "error" in (parsed := json.loads(answer)):
                raise Failure(parsed["error"])
            return parsed, seconds

        try:
            yield ask
        finally:
            server.terminate()


def cells(answer: Any, table: str, name: str) -> list[Any]:
    index = answer["tables"][table]["columns"].index(name)
    return [row[index] for row in answer["tables"][table]["rows"]]
