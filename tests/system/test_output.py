"""What becomes of an output's place: its rights, a crash, a signal."""

import os
import re
import shutil
import signal
import stat
import struct

import pytest

from harness import ORDERS
from ranks import ranks_of, wait_until
from results import assert_same_bytes

needs_strace = pytest.mark.skipif(not shutil.which("strace"), reason="needs strace")


def mode_of(path):
    return stat.S_IMODE(path.stat().st_mode)


def acl(user):
    """As Linux stores it: all rights for the owner, reading for one more user, and none for others."""
    entries = [(0x01, 7, -1), (0x02, 5, user), (0x04, 0, -1), (0x10, 5, -1), (0x20, 0, -1)]
    return struct.pack("<I", 2) + b"".join(struct.pack("<HHi", *entry) for entry in entries)


def set_attributes(path, attributes):
    try:
        for name, value in attributes.items():
            os.setxattr(path, name, value)
    except OSError:
        pytest.skip("this file system has no ACLs or extended attributes")


def attributes_of(path):
    return {name: os.getxattr(path, name) for name in os.listxattr(path) if not name.startswith("security.")}


def test_a_prepared_folder_keeps_its_mode_and_group(casemill):
    out, group = casemill.path(), 4321 if os.geteuid() == 0 else os.getgroups()[-1]
    out.mkdir()
    os.chown(out, -1, group)
    out.chmod(0o2750)
    for _ in range(2):
        casemill.run("mine", ORDERS, "-o", out, "--force", ranks=2)
        assert mode_of(out) == 0o2750
        assert {path.stat().st_gid for path in (out, *out.rglob("*"))} == {group}


def test_a_prepared_folder_keeps_its_acl_and_hands_it_down(casemill):
    out = casemill.path()
    out.mkdir()
    wanted = {"system.posix_acl_access": acl(1234), "system.posix_acl_default": acl(1234), "user.project": b"audit"}
    set_attributes(out, wanted)
    for _ in range(2):
        casemill.run("mine", ORDERS, "-o", out, "--force")
        assert attributes_of(out) == wanted
        assert struct.pack("<HHi", 0x02, 5, 1234) in attributes_of(out / "tables/dfg.csv")["system.posix_acl_access"]


def test_a_prepared_output_gains_no_acl_from_its_parent(casemill):
    folder, file = casemill.path(), casemill.file("")
    folder.mkdir()
    set_attributes(casemill.folder, {"system.posix_acl_default": acl(1234)})
    casemill.run("mine", ORDERS, "-o", folder)
    casemill.run("convert", ORDERS, "-o", file)
    assert [attributes_of(path) for path in (folder, folder / "summary.json", file)] == [{}, {}, {}]


def test_what_was_private_stays_so(casemill):
    out = casemill.mine(ORDERS)
    (out / "tables").chmod(0o700)
    (out / "report.html").chmod(0o600)
    casemill.run("mine", ORDERS, "-o", out, "--force")
    assert (mode_of(out / "tables"), mode_of(out / "report.html")) == (0o700, 0o600)
    for name in ("log.csv", "log.h5"):
        file = casemill.file("old", name)
        file.chmod(0o440)
        casemill.run("convert", ORDERS, "-o", file, "--force")
        assert mode_of(file) == 0o440 and file.stat().st_size > 1000


@needs_strace
def test_results_are_on_disk_before_their_name_and_that_before_the_checkpoint_goes(casemill):
    calls = casemill.path("calls")
    tracer = ["strace", "-y", "-o", calls, "-e", "trace=fsync,/^rename,/^unlink"]
    out = casemill.mine(ORDERS, "--checkpoint", "saved", through=tracer)
    before, after = re.split(rf'rename.*"{re.escape(str(out))}".*= 0', calls.read_text())
    synced = set(re.findall(r"fsync\(.*/new/(.*)>", before))
    assert synced == {str(path.relative_to(out)) for path in out.rglob("*")}
    assert after.index(f"<{casemill.folder}>") < after.index("casemill.manifest")


@needs_strace
def test_a_failed_sync_leaves_the_old_output(casemill):
    old = casemill.file("old")
    failing = ["strace", "-o", os.devnull, "-e", "inject=fsync:error=EIO"]
    said = casemill.run("convert", ORDERS, "-o", old, "--force", through=failing, status=1).stderr
    assert "Input/output error" in said
    assert (old.read_text(), os.listdir(casemill.folder)) == ("old", [old.name])


@needs_strace
def test_a_file_system_without_fallocate_gets_no_stray_writes(casemill):
    calls = casemill.path("calls")
    lacking = ["strace", "-o", calls, "-e", "trace=fallocate,pwrite64", "-e", "inject=fallocate:error=EOPNOTSUPP"]
    out = casemill.mine(ORDERS, through=lacking)
    assert "(INJECTED)" in calls.read_text() and '"\\0", 1,' not in calls.read_text()
    assert_same_bytes(out, casemill.mine(ORDERS))


@pytest.mark.parametrize(
    ("deadly", "ranks"), [(signal.SIGTERM, 1), (signal.SIGINT, 1), (signal.SIGHUP, 1), (signal.SIGTERM, 2)]
)
def test_a_signal_leaves_nothing_behind(casemill, deadly, ranks):
    old = casemill.file("old")
    how = {"ranks": ranks, "preexec_fn": lambda: signal.signal(deadly, signal.SIG_DFL)}
    env = {"TMPDIR": str(casemill.folder)} if ranks == 1 else {}
    with casemill.start("generate", "--size", "20G", "-o", old, "--force", env=env, **how) as process:
        assert wait_until(lambda: any(p.stat().st_size for p in casemill.folder.glob(".casemill-*/new")), process)
        os.kill(ranks_of(process)[0] if ranks > 1 else process.pid, deadly)
        process.communicate(timeout=60)
    assert process.returncode == (-deadly if ranks == 1 else 128 + deadly)
    assert (old.read_text(), os.listdir(casemill.folder)) == ("old", [old.name])
