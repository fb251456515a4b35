"""A running `casemill explore`, and requests to it."""

import http.client
import json
import os
import random
import re
import socket
import time
from pathlib import Path

import pytest

from ranks import ranks_of
from results import rows

ADDRESS = re.compile(r"http://127\.0\.0\.1:(\d+)/#token=([0-9a-f]{48})\n")


def eventually(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.01)
    return value


def status_fields(pid):
    """Those of /proc/PID/stat from the state on. None if the process has ended."""
    try:
        fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    except (FileNotFoundError, ProcessLookupError):
        return None
    return None if fields[0] == "Z" else fields


def cpu_seconds(pids):
    return sum(int(ticks) for pid in pids for ticks in status_fields(pid)[11:13]) / os.sysconf("SC_CLK_TCK")


def rests(pids, seconds=0.3):
    before = cpu_seconds(pids)
    time.sleep(seconds)
    return cpu_seconds(pids) - before < seconds / 10


class Explorer:
    """For a `with` block."""

    def __init__(self, casemill, *args, browser=False, **how):
        self.process = casemill.start("explore", *args, *([] if browser else ["--no-browser"]), **how)
        self.url = self.process.stdout.readline()
        address = ADDRESS.fullmatch(self.url)
        assert address, self.end()
        self.port, self.token = int(address[1]), address[2]
        self.pids = ranks_of(self.process) or [self.process.pid]
        self.headers = {"Authorization": f"Bearer {self.token}"}

    def __enter__(self):
        return self

    def __exit__(self, *_):
        if self.process.returncode is None:
            self.end()

    def end(self):
        """Returns standard error."""
        self.process.terminate()
        return self.process.communicate(timeout=20)[1]

    def connect(self):
        return http.client.HTTPConnection("127.0.0.1", self.port, timeout=120)

    def socket(self):
        return socket.create_connection(("127.0.0.1", self.port), timeout=120)

    def send(self, route, body, headers=None, method="POST"):
        """Returns the connection, without waiting for the answer."""
        connection = self.connect()
        content = body if isinstance(body, bytes) else json.dumps(body).encode()
        connection.request(method, f"/api/{route}", content, self.headers if headers is None else headers)
        return connection

    def post(self, *request, **how):
        """The status and the body."""
        connection = self.send(*request, **how)
        response = connection.getresponse()
        answer = response.status, response.read()
        connection.close()
        return answer

    def fetch(self, route, **request):
        status, body = self.post(route, request)
        assert status == 200, body
        return body

    def ask(self, route, **request):
        return json.loads(self.fetch(route, **request))

    def query(self, *arguments, tables=("dfg",)):
        return self.ask("query", arguments=arguments, tables=tables)

    def files(self, command, *arguments, model=None):
        """{path: content} of what the command would write."""
        request = {"command": command, "arguments": arguments} | ({"model": str(model)} if model else {})
        status, body = self.post("files", json.dumps(request).encode() + (model.read_bytes() if model else b""))
        assert status == 200, body
        head, _, rest = body.partition(b"\n")
        files = {}
        for name, size in json.loads(head)["files"].items():
            files[name], rest = rest[:size], rest[size:]
        assert rest == b""
        return files

    def refusal(self, route, body, status=400):
        got, answer = self.post(route, body)
        assert got == status, answer
        return json.loads(answer)["error"]


def assert_same_table(table, path):
    """A table of an answer has the figures of a CSV file."""
    want = rows(path)
    assert ",".join(table["columns"]) == path.read_text().partition("\n")[0]
    assert len(table["rows"]) == len(want)
    for got, row in zip(table["rows"], want):
        for cell, text in zip(got, row.values()):
            if isinstance(cell, (int, float)):
                assert float(text) == pytest.approx(cell, abs=1e-6), (got, row)
            else:
                assert cell != "" and (cell or "") == text, (got, row)


def slow_check(casemill):
    """A log and a model whose alignments take minutes: all activities run side by side, and no case fits."""
    draw, names = random.Random(1), "abcdefghijklmnop"
    orders = {tuple(draw.sample(names, len(names))): 1 for _ in range(200)}
    model = casemill.mine(casemill.log_of(orders), "--miner", "inductive", "--noise", "0") / "models/inductive.pnml"
    return casemill.log_of({tuple(draw.choices(names, k=30)): 1 for _ in range(3000)}), model
