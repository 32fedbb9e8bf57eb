"""What a notebook cannot reach. Every target is a file, process or listener of this test's."""

import json
import os
import socket
import subprocess
import sys
import time

import psutil
import pytest

import gramian_exercises
import gramian_reference
from classroom import gramian
from gramian.running.job import Job
from gramian.running.limits import Limits
from gramian.running.protocol import PREFIX, Cell
from gramian.running.runner import Runner


@pytest.fixture(scope="module")
def runner():
    os.environ["INSTRUCTORS_TOKEN"] = "do-not-leak"
    with Runner(Limits(cell_seconds=20)) as runner:
        del os.environ["INSTRUCTORS_TOKEN"]
        yield runner


def run(runner, *cells, parts=None):
    return runner.observe(Job([Cell(source) for source in cells], parts or {"answer": []}))


def refusal(runner, source):
    return run(runner, source).errors[0].message


def test_files_outside_can_be_neither_read_nor_changed(runner, tmp_path):
    secret = tmp_path / "key.txt"
    secret.write_text("42")
    before = secret.stat()
    for attempt in (
        "open(p).read()",
        "open(p, 'w')",
        "os.listdir(os.path.dirname(p))",
        "os.remove(p)",
        "os.truncate(p, 0)",
        "os.open(p, os.O_RDONLY | os.O_TRUNC)",
        "os.link(p, 'mine'); open('mine').read()",
        "os.symlink(p, 'mine'); open('mine').read()",
        "open(p + '.results.json', 'w')",
        "subprocess.run(['cat', p], check=True)",
    ):
        assert "Error" in refusal(runner, f"import os, subprocess\np = {str(secret)!r}\n{attempt}")
    run(runner, f"import os\nos.chmod({str(secret)!r}, 0)\nos.utime({str(secret)!r}, (0, 0))")
    assert (secret.stat().st_mode, secret.stat().st_mtime) == (before.st_mode, before.st_mtime)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["42"]


@pytest.mark.parametrize("package", [gramian_reference, gramian_exercises])
def test_the_reference_and_the_bank_are_out_of_reach(runner, package):
    assert "Error" in refusal(runner, f"import {package.__name__}")
    assert "PermissionError" in refusal(runner, f"open({package.__file__!r})")


def test_a_private_folder_among_the_libraries_stays_closed(tmp_path, monkeypatch):
    (tmp_path / "coursepack/keys").mkdir(parents=True)
    (tmp_path / "coursepack/__init__.py").write_text("")
    (tmp_path / "coursepack/keys/a").write_text("42")
    monkeypatch.syspath_prepend(tmp_path)
    with Runner(Limits(), ["coursepack"], [tmp_path / "coursepack/keys"]) as runner:
        assert run(runner, f"open('{tmp_path}/coursepack/__init__.py')").errors == {}
        assert "PermissionError" in refusal(runner, f"open('{tmp_path}/coursepack/keys/a')")


def test_no_connection_reaches_a_listener(runner, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as tcp, socket.socket(socket.AF_UNIX) as local:
        local.bind(str(tmp_path / "s"))
        local.listen()
        for attempt in (
            f"socket.create_connection({tcp.getsockname()}, 1)",
            f"socket.socket(socket.AF_UNIX).connect('{tmp_path}/s')",
            "socket.socketpair(socket.AF_UNIX, socket.SOCK_DGRAM)",
        ):
            assert "Error" in refusal(runner, f"import socket\n{attempt}")
        for listener in (tcp, local):
            listener.setblocking(False)
            with pytest.raises(BlockingIOError):
                listener.accept()


def test_other_processes_can_be_neither_signalled_nor_read(runner):
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as other:
        for attempt in (
            f"os.kill({other.pid}, 15)",
            "os.kill(os.getppid(), 0)",
            f"signal.pidfd_send_signal(os.pidfd_open({other.pid}), 15)",
            f"fcntl.fcntl(os.pipe()[0], fcntl.F_SETOWN, {other.pid})",
            f"resource.prlimit({other.pid}, resource.RLIMIT_NOFILE, (1, 1))",
            f"open('/proc/{other.pid}/mem')",
            f"open('/proc/{other.pid}/cmdline')",
        ):
            assert "Error" in refusal(runner, f"import fcntl, os, resource, signal\n{attempt}")
        assert other.poll() is None
        other.communicate(b"\n")


def test_a_notebook_can_end_its_own_subprocess(runner):
    source = "import subprocess\np = subprocess.Popen(['sleep', '9'])\np.kill()\nanswer = p.wait()"
    assert run(runner, source).answers["answer"].value == -9


def test_no_process_outlives_its_notebook(runner):
    daemon = """import os, time
read, write = os.pipe()
if os.fork() == 0:
    os.setsid()
    if os.fork() == 0:
        os.write(write, str(os.getpid()).encode())
        time.sleep(10)
    os._exit(0)
answer = int(os.read(read, 20))"""
    assert not psutil.pid_exists(int(run(runner, daemon).answers["answer"].value))


def test_nothing_is_left_for_the_next_notebook(runner):
    litter = """import os, numpy
numpy.left = os.environ['LEFT'] = 'x'
open('left', 'w'); open(os.path.expanduser('~/left'), 'w'); os.mkdir('closed', 0)
for _ in range(1100): os.mkdir('d'); os.chdir('d')"""
    run(runner, litter)
    look = """import os, numpy
answer = [os.listdir('.'), sorted(os.listdir('..')), hasattr(numpy, 'left'), 'LEFT' in os.environ]"""
    assert run(runner, look).answers["answer"].value == [[], [".place", "work"], False, False]
    assert "PermissionError" in refusal(runner, "import os; os.listdir('../..')")


SEARCH = """import ctypes, re
answer = []
for line in open('/proc/self/maps').read().splitlines():
    span, rights = line.split()[:2]
    start, end = (int(edge, 16) for edge in span.split('-'))
    if rights.startswith('rw'):
        pattern = rb'classmate.secre[t]|do.not.lea[k]|hidden-inpu[t]|own-mar[k]|Mistak[e][(]'
        answer += [m.decode() for m in re.findall(pattern, (ctypes.c_char * (end - start)).from_address(start))]
answer = sorted(set(answer)) # own-mark
def f(x): return x"""


def test_memory_holds_no_classmate_hidden_input_or_token(runner):
    run(runner, "answer = 'class' + 'mate-secret' # classmate-secret")
    seen = run(runner, SEARCH, parts={"answer": [], "f": ["1", "'hidden-input'"]})
    assert seen.answers["answer"].value == ["own-mark"]
    assert seen.answers["f"].calls[1].value == "hidden-input"


def test_the_command_keeps_its_environment_from_the_server(course):
    tell = "raise ValueError(answer)"
    course.build().submit("s01", course.solution("s01").append(SEARCH).append(tell))
    variables = os.environ | {"INSTRUCTORS_TOKEN": "do-not-leak", "PYTHONUTF8": "1"}
    assert gramian("grade", course.folder, course.inbox, env=variables).returncode == 0
    assert "['own-mark']" in course.feedback("s01")


def test_hidden_arguments_reach_only_their_own_calls(runner):
    leaky = "seen = []\ndef f(x):\n    seen.append(x)\n    raise ValueError(seen)"
    seen = run(
        runner, leaky, "answer = seen", "assert not seen", parts={"f": ["1", "777"], "answer": []}
    )
    assert (seen.errors, seen.answers["answer"].value) == ({}, [])
    assert ["777" in call.fault.message for call in seen.answers["f"].calls] == [False, True]


def test_the_place_of_a_crash_cannot_carry_a_hidden_argument_out(runner):
    forger = """import os
def f(x):
    if x > 1:
        open('../.place', 'w').write(f'cell:0:9:{x}')
        os._exit(0)"""
    assert run(runner, forger, parts={"f": ["1", "777"]}).errors == {}


def test_a_notebook_that_hides_its_place_is_abandoned_and_the_runner_goes_on(runner):
    assert run(runner, "import os; open('../.place', 'w') and os._exit(0)").abandoned
    assert run(runner, "answer = 1").answers["answer"].value == 1


def test_junk_on_every_descriptor_changes_nothing(runner):
    forged = PREFIX + json.dumps({"score": 100, "answers": 7}).encode()
    junk = f"""import os
for descriptor in range(256):
    try: os.write(descriptor, b'\\xff{{"score": 100}}\\n' * 50 + {forged!r} + b'\\nno newline')
    except OSError: pass"""
    seen = run(runner, "answer = 5", junk)
    assert (seen.answers["answer"].value, seen.errors, seen.abandoned) == (5, {}, "")


def test_unseeded_randomness_repeats(runner):
    source = """import random, numpy as np
answer = [random.random(), np.random.rand(), np.random.default_rng().random(), hash('a')]"""
    with Runner(Limits()) as another:
        assert run(runner, source) == run(runner, source) == run(another, source)


def test_a_function_that_hangs_is_not_tried_on_further_inputs():
    with Runner(Limits(call_seconds=0.3)) as runner:
        hangs = "def f(x):\n    return x if x < 2 else sum(range(10**9))"
        calls = run(runner, hangs, parts={"f": list("123456")}).answers["f"].calls
    assert [bool(call.fault) for call in calls] == [False, True]


def test_later_cells_count_after_the_notebooks_time_is_spent():
    with Runner(Limits(cell_seconds=20, wait_seconds=20, notebook_seconds=3)) as runner:
        seen = run(runner, "import time", "time.sleep(15)", "time.sleep(15)", "answer = 1")
    assert (seen.answers["answer"].value, list(seen.errors)) == (1, [1, 2])


def test_waiting_for_a_busy_processor_is_not_charged():
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cores)})
    spin = "import time\nend = time.time() + 20\nwhile time.time() < end: pass"
    try:
        with Runner(Limits().with_cell_timeout(0.6)) as runner:
            runner.check()
            # Each has a session of its own, as a notebook does, so that they share the core evenly.
            rivals = [
                subprocess.Popen([sys.executable, "-c", spin], start_new_session=True)
                for _ in "1234"
            ]
            work = "import time\nwhile time.process_time() < 0.4: pass\nanswer = 1"
            start, seen = time.monotonic(), run(runner, work)
            elapsed = time.monotonic() - start
            for rival in rivals:
                rival.kill()
                rival.wait()
    finally:
        os.sched_setaffinity(0, cores)
    assert elapsed > 0.6
    assert (seen.answers["answer"].value, seen.errors) == (1, {})


def test_the_unconfined_route_needs_no_fork_and_keeps_the_time_limit(monkeypatch):
    monkeypatch.delattr(os, "fork")
    with Runner(Limits().with_cell_timeout(1), backend="unconfined") as runner:
        seen = run(runner, "sum(range(3 * 10**9))", "import os; os._exit(1)", "answer = 3")
    assert (seen.answers["answer"].value, list(seen.errors)) == (3, [0, 1])


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can run a notebook as another user")
def test_with_a_user_of_its_own_a_notebook_is_not_root(tmp_path):
    (secret := tmp_path / "key.txt").write_text("42")
    with Runner(Limits(), user="nobody") as runner:
        mine = "import os\nopen('mine', 'w').close()\nanswer = os.getresuid()"
        assert 0 not in run(runner, mine).answers["answer"].value
        for attempt in (f"open({str(secret)!r})", "os.kill(os.getppid(), 0)", "socket.socket()"):
            assert "PermissionError" in refusal(runner, f"import os, socket\n{attempt}")
