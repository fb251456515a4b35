"""explore on a shared machine: who gets an answer, what a client can cost the others, and how it ends."""

import contextlib
import json
import os
import re
import signal
import socket
import stat
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from explorer import Explorer, eventually, rests, slow_check, status_fields
from harness import ORDERS, Casemill
from ranks import kill_rank, wait_until

GOOD = {"arguments": [], "tables": ["dfg"]}
ROUTES = ("query", "log", "report", "values", "cases", "case", "html", "table", "events", "files", "progress")


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Explorer(Casemill(tmp_path_factory.mktemp("server")), ORDERS, ranks=2) as running:
        yield running
        assert running.query()["summary"]["cases"] == 90


@pytest.fixture
def temporary(tmp_path):
    """For TMPDIR."""
    folder = tmp_path / "tmp"
    folder.mkdir()
    return folder


def test_it_listens_on_the_loopback_address_only(server):
    table = [line.split() for name in ("tcp", "tcp6") for line in lines_of(f"/proc/net/{name}")]
    assert [row[1] for row in table if row[1].endswith(f":{server.port:04X}") and row[3] == "0A"] == [
        f"0100007F:{server.port:04X}"
    ]


def lines_of(path):
    return Path(path).read_text().splitlines() if Path(path).exists() else []


def test_every_route_needs_the_token(server):
    token = server.token
    for route in (*ROUTES, f"query?token={token}", "none"):
        assert server.post(route, GOOD, {})[0] == 401
    for wrong in (token, f"Basic {token}", f"Bearer {token[:-1]}", f"Bearer {token}0", "Bearer", "Bearer " + "0" * 48):
        assert server.post("query", GOOD, {"Authorization": wrong})[0] == 401
    assert server.post("query", GOOD, {"Cookie": f"token={token}"})[0] == 401


@pytest.mark.parametrize(
    "host, status",
    [("localhost", 200), ("localhost:1", 200), ("127.0.0.1:65000", 200), ("reports.example", 403), ("", 403)]
    + [("localhost.example", 403), ("127.0.0.1.example:80", 403), ("localhost:80@a.example", 403), ("127.0.0.10", 403)],
)
def test_the_host_header_must_name_this_machine(server, host, status):
    assert server.post("query", GOOD, server.headers | {"Host": host})[0] == status
    with contextlib.closing(server.connect()) as connection:
        connection.request("GET", "/", headers={"Host": host})
        assert connection.getresponse().status == status


def test_the_page_holds_no_data_and_comes_with_a_policy(server):
    with contextlib.closing(server.connect()) as connection:
        connection.request("GET", "/")
        response = connection.getresponse()
        page = response.read().decode()
    assert "<html" in page and server.token not in page and "Amend order" not in page
    policy = response.headers["Content-Security-Policy"].split("; ")
    assert {"default-src 'none'", "connect-src 'self'", "frame-ancestors 'none'"} <= set(policy)
    assert response.headers["Cache-Control"] == "no-store"
    assert "Access-Control-Allow-Origin" not in response.headers


@pytest.mark.parametrize(
    "route, body, saying",
    [
        ("query", b"", "JSON"),
        ("query", b"{", "JSON"),
        ("query", b"[" * 100_000, "JSON"),
        ("query", b'{"arguments": ["\xff"]}', "JSON"),
        ("query", b'{"arguments": ["a\\u0000"]}', "JSON"),
        ("query", b"{} {}", "JSON"),
        ("query", [], "object"),
        ("query", {"argument": ["--with", "a"]}, "arguments"),
        ("query", {"arguments": "--with a"}, "arguments"),
        ("query", {"arguments": ["--variants", 3]}, "arguments"),
        ("query", {"tables": ["dfgs"]}, "dfg"),
        ("query", {"tables": ["groups"]}, "groups"),
        ("query", {"arguments": ["--wiht", "a"]}, "--with"),
        ("query", {"arguments": ["--with"]}, "--with"),
        ("query", {"arguments": ["--follows", "a"]}, "--follows"),
        ("query", {"arguments": ["--since", "soon"]}, "--since"),
        ("query", {"arguments": ["--hours", "often"]}, "--hours"),
        ("query", {"arguments": ["--where", "Regoin=South"]}, "Region"),
        ("query", {"arguments": ["--by", "Regoin"], "tables": ["groups"]}, "Region"),
        ("query", {"arguments": ["--with", "a"] * 6000}, "arguments"),
        ("report", {"parts": ["all"]}, "variants"),
        ("report", {"parts": ["conformance"]}, "--model"),
        ("cases", {"limit": 1001}, "limit"),
        ("cases", {"limit": -1}, "limit"),
        ("case", {}, "id"),
        ("values", {"column": "Regoin"}, "Region"),
        ("table", {"table": "../summary"}, "table"),
        ("files", {"command": "generate"}, "command"),
        ("files", {"command": "check"}, "model"),
        ("files", b'{"command": "check", "model": "m.pnml"}<pnml', "m.pnml"),
    ],
    ids=lambda value: str(value)[:40],
)
def test_a_wrong_request_is_told_why(server, route, body, saying):
    assert saying in server.refusal(route, body)


def test_other_routes_and_methods_are_refused(server):
    assert server.post("queries", GOOD)[0] == 404
    assert server.post("query", GOOD, method="PUT")[0] == 405


def test_no_request_reads_or_writes_a_path(server, casemill):
    options = {option["name"]: option for option in server.ask("log")["options"]}
    at_start = {name for name, option in options.items() if option["commands"] == ["explore"]}
    assert {"case", "join", "rename", "holidays", "model", "dedupe", "scratch", "memory", "port"} <= at_start
    assert {name for name, o in options.items() if {"explore", "mine"} <= set(o["commands"])} == {"hours", "keep"}
    path = str(casemill.file("from,to\na,b\n"))
    wrong = [[path], ["--", path], ["-o", path], [f"-o{path}"], ["--outp", path], ["--checkpoint", path], ["--force"]]
    wrong += [[f"--{name}", path] for name in at_start if options[name]["argument"] in ("FILE", "DIR")]
    for arguments in [*wrong, ["--case", "Region"], ["--dedupe"], ["--memory", "1G"], ["--help"]]:
        for route in ("query", "report", "events", "files"):
            assert re.search("a question|does not take", server.refusal(route, {"arguments": arguments}))
    model = casemill.mine(ORDERS, "--miner", "inductive") / "models/inductive.pnml"
    server.refusal("files", {"command": "check", "model": str(model)})  # that is its name, and no content follows
    assert Path(path).read_text() == "from,to\na,b\n"


def test_a_request_has_a_largest_size(server):
    assert "MiB" in server.refusal("query", b" " * (17 << 20), 413)
    assert "1 MiB" in server.refusal("query", b" " * (1 << 20) + b"{}")
    assert server.post("query", b" " * 1_000_000 + b"{}")[0] == 200


def test_clients_that_stall_or_leave_harm_no_other(server):
    head = f"POST /api/query HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {server.token}\r\n"
    with contextlib.ExitStack() as stalled:
        for sent in [head[:20], head + "Content-Length: 50\r\n\r\n{", *[""] * 600]:
            stalled.enter_context(server.socket()).sendall(sent.encode())
        for _ in range(3):  # these never read their answers
            stalled.enter_context(contextlib.closing(server.send("html", {})))
        for _ in range(50):
            server.send("report", {"arguments": ["--miner", "inductive"]}).close()
        assert server.query()["summary"]["cases"] == 90


def test_two_tabs_get_their_own_answers(server):
    regions = ["South", "North", "East", "West"]
    alone = {region: server.query("--where", f"Region={region}") for region in regions}
    assert len({json.dumps(answer) for answer in alone.values()}) > 2
    with ThreadPoolExecutor(4) as tabs:
        together = list(tabs.map(lambda region: server.query("--where", f"Region={region}"), regions * 20))
    assert together == [alone[region] for region in regions * 20]


def test_idle_ranks_sleep(server):
    eventually(lambda: rests(server.pids, 0.5))


def test_a_full_queue_refuses_and_hanging_up_stops_a_question(casemill):
    log, model = slow_check(casemill)
    with Explorer(casemill, log, "--model", model, ranks=2) as server:
        slow = server.send("report", {"parts": ["conformance"]})
        eventually(lambda: server.ask("progress")["phase"] == "checking")
        waiting = [server.send("query", GOOD) for _ in range(32)]
        assert "too many" in eventually(lambda: server.refusal("query", GOOD, 503))
        slow.close()
        for connection in waiting:
            connection.sock.settimeout(20)
            assert json.load(connection.getresponse())["summary"]["cases"] == 3000


@pytest.mark.skipif("CASEMILL_SANITIZED" in os.environ, reason="the sanitizer holds on to freed memory")
def test_ten_thousand_questions_leave_memory_where_it_was(casemill):
    """On one rank, since two that wait for each other on a busy machine would take minutes."""

    def held():
        return [
            (int(Path(f"/proc/{pid}/statm").read_text().split()[1]) * 4, len(os.listdir(f"/proc/{pid}/fd")))
            for pid in server.pids
        ]

    def ask(connection, count):
        for number in range(count):
            route, request = costly[number // 100 % len(costly)] if number % 100 == 0 else cheap[number % len(cheap)]
            connection.request("POST", f"/api/{route}", json.dumps(request), server.headers)
            connection.getresponse().read()

    cheap = [
        ("query", {"arguments": ["--with", "Amend order"], "tables": ["dfg"]}),
        ("query", {"arguments": ["--where", "Region=Sud", "--by", "Amount"], "tables": ["groups"]}),
        ("query", {"arguments": ["--with", "a", "--no-such"]}),
        ("query", {"arguments": ["--where", "Regoin=South"]}),
        ("cases", {"limit": 5}),
        ("case", {"id": "O1001"}),
        ("values", {"column": "Region"}),
    ]
    costly = [
        ("report", {"arguments": ["--miner", "inductive", "--top-variants", "5"], "parts": ["variants", "people"]}),
        ("files", {"arguments": ["--case-table", "--hours", "Mon 09:00-17:00"]}),
        ("events", {}),
        ("table", {"table": "dfg"}),
    ]
    with Explorer(casemill, ORDERS) as server, contextlib.closing(server.connect()) as connection:
        ask(connection, 800)
        before = held()
        ask(connection, 10_000)
        for (kibibytes, files), (kibibytes_before, files_before) in zip(held(), before):
            assert kibibytes < kibibytes_before + 1024 and files <= files_before


@pytest.mark.parametrize("ranks, ending", [(1, signal.SIGINT), (1, signal.SIGTERM), (2, signal.SIGINT)])
def test_a_signal_ends_it_and_nothing_is_left(casemill, temporary, ranks, ending):
    with Explorer(casemill, ORDERS, ranks=ranks, env={"TMPDIR": str(temporary)}) as server:
        server.files("mine")
        with server.socket():
            server.process.send_signal(ending)
            errors = server.process.communicate(timeout=20)[1]
    assert ranks > 1 or server.process.returncode == 0
    assert "error" not in errors
    eventually(lambda: not any(map(status_fields, server.pids)))
    assert [path for path in temporary.rglob("*") if path.is_file() or "casemill" in path.name] == []


def test_a_signal_ends_it_while_it_reads(casemill, temporary):
    log = casemill.write("generate", "--size", "100M", name="log.csv")
    slowly = ("--chunk", "1K", "--parser", "libcsv")
    with casemill.start("explore", log, *slowly, env={"TMPDIR": str(temporary)}) as process:
        opened = Path(f"/proc/{process.pid}/fd")
        assert wait_until(lambda: any(os.readlink(link) == str(log) for link in opened.iterdir()), process)
        process.terminate()
        process.communicate(timeout=10)
    assert list(temporary.iterdir()) == []


@pytest.mark.parametrize("rank", [0, 1])
def test_a_rank_that_dies_ends_the_job(casemill, rank):
    with Explorer(casemill, ORDERS, ranks=2) as server, server.socket() as waiting:
        kill_rank(server.process, rank)
        with contextlib.suppress(ConnectionResetError):
            assert waiting.recv(1) == b""
    assert server.process.returncode != 0
    eventually(lambda: not any(map(status_fields, server.pids)))


def test_a_port_that_is_taken_is_refused_before_the_reading(casemill):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        errors = casemill.run("explore", "missing.csv", "--port", port, status=1, ranks=2).stderr
        assert f"port {port}" in errors
    with Explorer(casemill, ORDERS, "--port", port) as server:
        assert server.port == port


def test_a_bad_log_gives_no_address(casemill):
    done = casemill.run("explore", casemill.file("case,activity,time\n1,a,never\n"), status=1, ranks=2)
    assert (done.stdout, done.stderr.count("casemill: error:")) == ("", 1)


@pytest.mark.parametrize("ranks", [1, 2])
def test_a_file_that_gets_the_address_becomes_private(casemill, ranks):
    printed = casemill.file("")
    printed.chmod(0o644)
    with open(printed, "w") as file, casemill.start("explore", ORDERS, "--no-browser", ranks=ranks, stdout=file) as job:
        assert wait_until(lambda: "token=" in printed.read_text(), job)
        job.terminate()
        assert "token=" not in job.communicate(timeout=20)[1]
    assert stat.S_IMODE(printed.stat().st_mode) == 0o600


def desktop(folder, **more):
    """Its browser notes its command line, and the mode and content of the file that it is given."""
    opener = folder / "xdg-open"
    opener.write_text('#!/bin/sh\n{ echo "$@"; stat -c %a "$1"; cat "$1"; } >"$0.part"\nmv "$0.part" "$0.seen"\n')
    opener.chmod(0o755)
    return {"PATH": f"{folder}:{os.environ['PATH']}", "WAYLAND_DISPLAY": "none", "SSH_CONNECTION": ""} | more


def test_the_browser_gets_the_token_in_a_private_file(casemill, tmp_path, temporary):
    seen = tmp_path / "xdg-open.seen"
    with Explorer(casemill, ORDERS, browser=True, env=desktop(tmp_path, TMPDIR=str(temporary))) as server:
        eventually(seen.exists)
    command_line, mode, content = seen.read_text().split("\n", 2)
    assert server.token not in command_line and mode == "600" and server.url.strip() in content
    assert list(temporary.iterdir()) == []


def test_under_ssh_it_tells_the_tunnel_and_opens_no_browser(casemill, tmp_path):
    with Explorer(casemill, ORDERS, browser=True, env=desktop(tmp_path, SSH_CONNECTION="a 1 b 22")) as server:
        server.query()
        assert re.search(rf"ssh -L {server.port}:127.0.0.1:{server.port} -N \S+\n", server.end())
    assert not (tmp_path / "xdg-open.seen").exists()
