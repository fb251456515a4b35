"""Runs the server and owns its temporary folder, so that both go with the interpreter, however that ends.

It is a process of its own. It prints the folder's path, reads the command as a line of JSON, and clears up once its
standard input ends, which the kernel sees to even after a SIGKILL.
"""

from __future__ import annotations

import contextlib
import json
import os
import select
import shutil
import signal
import subprocess
import sys
import tempfile

SECONDS_TO_END = 3


def end(server: subprocess.Popen[bytes]) -> None:
    server.terminate()
    with contextlib.suppress(subprocess.TimeoutExpired):
        server.wait(SECONDS_TO_END)
    server.kill()
    server.wait()


def keep(folder: str, cleanup: contextlib.ExitStack) -> None:
    print(json.dumps(folder), flush=True)
    command = sys.stdin.readline()
    if command:
        server = subprocess.Popen(json.loads(command), stdin=subprocess.DEVNULL, env=os.environ | {"TMPDIR": folder})
        cleanup.callback(end, server)
        while server.poll() is None and not select.select([sys.stdin], [], [], 0.1)[0]:
            pass


def main() -> None:
    endings = (signal.SIGTERM, signal.SIGINT, signal.SIGHUP)
    for ending in endings:
        signal.signal(ending, lambda *_: sys.exit())
    with contextlib.ExitStack() as cleanup:
        folder = tempfile.mkdtemp(prefix="casemill-")
        cleanup.callback(shutil.rmtree, folder, ignore_errors=True)
        try:
            keep(folder, cleanup)
        finally:
            signal.pthread_sigmask(signal.SIG_BLOCK, endings)


if __name__ == "__main__":
    main()
