"""Requests to a running `casemill explore`."""

from __future__ import annotations

import contextlib
import http.client
import json
import re
import select
from collections.abc import Iterator
from typing import Any

from .messages import Error, Progress

ADDRESS = re.compile(r"http://(127\.0\.0\.1|localhost):(\d{1,5})/?#(?:.*&)?token=(\w+)(?:&.*)?")


class Gone(Error):
    """The server does not answer."""


class Client:
    def __init__(self, url: str, quiet: bool) -> None:
        match = ADDRESS.fullmatch(url.strip())
        if not match or int(match[2]) > 65535:
            raise Error("give the address as casemill explore printed it: http://127.0.0.1:PORT/#token=TOKEN")
        self.port, self.token, self.quiet = int(match[2]), match[3], quiet

    @contextlib.contextmanager
    def post(self, route: str, request: dict[str, Any], attached: bytes = b"") -> Iterator[http.client.HTTPResponse]:
        """Leaving early, as on Ctrl-C, hangs up, which makes the server drop the question."""
        headers = {"Authorization": f"Bearer {self.token}", "Content-Type": "application/json"}
        with contextlib.closing(http.client.HTTPConnection("127.0.0.1", self.port)) as connection:
            try:
                connection.request("POST", f"/api/{route}", json.dumps(request).encode() + attached, headers)
                if route != "progress":
                    self.wait(connection)
                with connection.getresponse() as response:
                    if response.status != http.HTTPStatus.OK:
                        raise Error(cause_of(response))
                    yield response
            except (OSError, http.client.HTTPException) as error:
                raise Gone(f"no casemill explore answers on port {self.port}: {error}") from None

    def ask(self, route: str) -> Any:
        with self.post(route, {}) as response:
            return json.load(response)

    def wait(self, connection: http.client.HTTPConnection) -> None:
        answer = select.poll()
        answer.register(connection.sock, select.POLLIN)
        with Progress(self.quiet) as progress:
            while not answer.poll(100):
                if progress.is_due():
                    progress.show("casemill: {phase} {share:.0%}".format(**self.ask("progress")))


def cause_of(response: http.client.HTTPResponse) -> str:
    try:
        return str(json.load(response)["error"])
    except (ValueError, KeyError, TypeError):
        return f"what answers there is no casemill explore: {response.status} {response.reason}"
