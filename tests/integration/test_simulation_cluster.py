"""Runs on a real Dask cluster: `dask scheduler` and `dask worker`, all on 127.0.0.1."""

import json
import socket
import subprocess
import sys
import threading
import time
from contextlib import ExitStack

import pytest

from blackjack import simulate
from blackjack.engine.errors import BlackjackError
from blackjack.simulation import cluster

distributed = pytest.importorskip("distributed")

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
COUNTING = {"seed": 1, "indices": "i18", "ramp": "starter", "bots": 1}
CARDS_A_CHUNK = 1_000_000


class Machines(ExitStack):
    """A scheduler and its workers, each a process that ends with the block."""

    def __init__(self, folder):
        super().__init__()
        self.folder, note = folder, folder / "scheduler.json"
        self.scheduler = self._start("", "scheduler", "--port", "0", "--scheduler-file", note)
        wait_until(lambda: note.exists() and note.read_text().endswith("}"))
        self.address = json.loads(note.read_text())["address"]

    def add_workers(self, number, prelude=""):
        flags = ["--no-nanny", "--nthreads", "1", "--local-directory", self.folder]
        with distributed.Client(self.address, set_as_default=False) as client:
            wanted = len(client.nthreads()) + number
            added = [self._start(prelude, "worker", self.address, *flags) for _ in range(number)]
            client.wait_for_workers(wanted, timeout=120)
        return added

    def _start(self, prelude, *words):
        code = f"{prelude}\nfrom dask.__main__ import main; main()"
        command = [sys.executable, "-c", code, *words, *LOOPBACK]
        process = self.enter_context(subprocess.Popen(command, stderr=subprocess.DEVNULL))
        self.callback(process.kill)
        return process


def wait_until(is_so):
    deadline = time.monotonic() + 120
    while not is_so():
        assert time.monotonic() < deadline
        time.sleep(0.05)


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    simulate(rounds=1, **COUNTING)  # compile once, for the workers to load
    with Machines(tmp_path_factory.mktemp("cluster")) as machines:
        machines.add_workers(1)
        yield machines


@pytest.fixture(autouse=True)
def _small_chunks(monkeypatch):
    monkeypatch.setattr(cluster.Cluster, "cards_a_chunk", CARDS_A_CHUNK)


def test_the_command_gives_the_local_result(cli, shared):
    flags = ["simulate", "--rounds", 1_000_003, "--seed", 2, "--ramp", "starter", "--json"]
    here, there = cli(*flags), cli(*flags, "--scheduler", shared.address.removeprefix("tcp://"))
    assert (there.code, there.err) == (0, "")
    assert json.loads(there.out) | {"seconds": 0} == json.loads(here.out) | {"seconds": 0}


def test_a_plan_is_the_local_one(cli, shared):
    flags = ["plan", "--rounds", "1e6", "--seed", 2, "--indices", "i18", "--decks", 1, "--json"]
    here, there = cli(*flags), cli(*flags, "--scheduler", shared.address)
    assert (there.code, there.out) == (0, here.out)


def test_a_log_is_written_where_the_run_began(shared, tmp_path):
    simulate(rounds=20_000, log=tmp_path / "here.csv", **COUNTING)
    simulate(rounds=20_000, log=tmp_path / "there.csv", scheduler=shared.address, **COUNTING)
    assert (tmp_path / "there.csv").read_bytes() == (tmp_path / "here.csv").read_bytes()


def test_a_stop_returns_the_rounds_so_far(shared):
    stop = threading.Event()
    watching = {"stop": stop, "on_progress": lambda done, _: done and stop.set()}
    part = simulate(rounds=1e13, scheduler=shared.address, **watching, **COUNTING)
    assert part.interrupted
    assert part.tallies == simulate(rounds=part.rounds, **COUNTING).tallies


def test_a_worker_killed_mid_run_changes_nothing(shared):
    (victim,) = shared.add_workers(1)
    killed_at = []

    def kill_halfway(done, rounds):
        if done > rounds / 2 and not killed_at:
            victim.kill()
            victim.wait()
            killed_at.append(done)

    there = simulate(rounds=5e6, scheduler=shared.address, on_progress=kill_halfway, **COUNTING)
    assert killed_at[0] < 3e6
    assert there == simulate(rounds=5e6, **COUNTING)


@pytest.mark.parametrize(
    ("prelude", "words"),
    [
        ("import blackjack; blackjack.version.RELEASE = '0.1'", "has blackjack-lab 0.1"),
        ("import sys; sys.modules['blackjack'] = None", "no usable blackjack-lab"),
    ],
)
def test_a_worker_of_another_version_is_refused(cli, shared, prelude, words):
    (stranger,) = shared.add_workers(1, prelude)
    done = cli("simulate", "--scheduler", shared.address)
    stranger.kill()
    with distributed.Client(shared.address, set_as_default=False) as client:
        wait_until(lambda: len(client.nthreads()) == 1)
    assert done.is_refusal(words, "install the same", code=1)


def test_a_worker_that_joins_late_is_checked_too(shared, monkeypatch):
    def change_version(*_):
        monkeypatch.setattr("blackjack.version.RELEASE", "99")

    with pytest.raises(BlackjackError, match="but this is version 99"):
        simulate(scheduler=shared.address, on_progress=change_version)


def test_a_scheduler_without_workers_or_that_dies_is_reported(cli, tmp_path, monkeypatch):
    with Machines(tmp_path) as machines:
        with monkeypatch.context() as patch:
            patch.setattr(cluster, "PATIENCE_SECONDS", 4)
            done = cli("simulate", "--scheduler", machines.address)
        assert done.is_refusal("has no workers", "dask worker", code=1)
        machines.add_workers(1)
        with pytest.raises(BlackjackError, match="cannot reach a Dask scheduler"):
            simulate(
                rounds=1e13,
                scheduler=machines.address,
                on_progress=lambda done, _: done and machines.scheduler.kill(),
            )


@pytest.mark.parametrize("listens", [False, True])
def test_an_unreachable_scheduler_is_reported(cli, monkeypatch, listens):
    """The port is ours: closed, or open and silent."""
    assert cluster.CONNECT_SECONDS < cluster.PATIENCE_SECONDS < 10
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.5)
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        if listens:
            ours.listen()
        address = f"tcp://127.0.0.1:{ours.getsockname()[1]}"
        done = cli("simulate", "--scheduler", address)
    assert done.is_refusal("cannot reach", address, "dask scheduler", code=1)


def test_the_missing_extra_is_named(cli, monkeypatch, shared):
    monkeypatch.setitem(sys.modules, "distributed", None)
    done = cli("simulate", "--scheduler", shared.address)
    assert done.is_refusal("blackjack-lab[cluster]", code=1)
