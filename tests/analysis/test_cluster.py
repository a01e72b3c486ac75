"""Odds and the lab on a real dask.distributed cluster, of a scheduler and two worker processes."""

import json
import subprocess
import sys
import time
from contextlib import ExitStack, closing, contextmanager

import pytest
from distributed import Client, Status

import affray
from affray.analysis.cluster import Cluster
from affray.analysis.lab.measurer import LazyEncounters, Measurer
from affray.analysis.lab.tasks import Task
from affray.analysis.plans import simple_plans
from affray.analysis.progress import Progress
from affray.analysis.simulate import sampling
from affray.api import method_of
from tests.processes import command_line
from tests.staging import DATA

DUEL = DATA / "micle-benchmark.toml"


@contextmanager
def new_cluster(tmp_path):
    file = tmp_path / "scheduler.json"
    shared = ["--scheduler-file", file, "--host", "127.0.0.1", "--no-dashboard"]
    shared += ["--dashboard-address", "127.0.0.1:0"]

    def start(role, *options):
        command = [sys.executable, "-m", f"distributed.cli.dask_{role}", *shared, *options]
        return subprocess.Popen(command, stderr=subprocess.DEVNULL, cwd=tmp_path)

    processes = [start("scheduler", "--port", "0")]
    try:
        processes += [start("worker", "--no-nanny", "--nthreads", "1") for _ in range(2)]
        with Client(scheduler_file=file, set_as_default=False, timeout=60) as client:
            client.wait_for_workers(2, timeout=60)
            yield client, processes[1:]
    finally:
        for process in processes:
            process.kill()
            process.wait()


@pytest.fixture(scope="module")
def started():
    with ExitStack() as stack:
        yield stack, []


@pytest.fixture
def cluster(started, tmp_path):
    """The last test's cluster, unless that has lost a worker."""
    stack, clusters = started
    if not clusters or any(worker.poll() is not None for worker in clusters[-1][1]):
        stack.close()
        clusters.append(stack.enter_context(new_cluster(tmp_path)))
    return clusters[-1]


def wait_until(is_so):
    for _ in range(3000):
        if is_so():
            return
        time.sleep(0.02)
    pytest.fail("it never came about")


def figures(result):
    return [{key: v for key, v in point.items() if key != "seconds"} for point in result["points"]]


def test_same_numbers_though_a_worker_is_killed_midway(cluster):
    client, workers = cluster
    sweep = ["sweep", DUEL, "--vary=Kai.speed=21..40", "--vary=Kai.power=1,2", "--within=0.3"]
    sweep += ["--seed=1", "--json"]
    here = json.loads(command_line(*sweep).stdout)
    command = [sys.executable, "-m", "affray", *sweep, "--scheduler", client.scheduler.address]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as run:

        def done(dask_worker):
            return dask_worker.state.executed_count, dask_worker.state.executing_count

        while not all(finished and busy for finished, busy in client.run(done).values()):
            assert run.poll() is None, "it ended before both workers were at it"
            time.sleep(0.02)
        workers[0].kill()
        there = json.loads(run.communicate(timeout=120)[0])
    assert (figures(there), len(client.nthreads())) == (figures(here), 1)

    on_the_cluster = {"scheduler": client.scheduler.address, "seed": 1}
    tuning = affray.tune(DUEL, "Kai.Beam.damage=15..40", "red=50%", **on_the_cluster)
    assert tuning.wins["red"] == pytest.approx(0.456122, abs=1e-6)
    with pytest.raises(affray.AffrayError, match="too big for exact odds"):
        affray.sweep(DUEL, "Kai.speed=30", exact=True, memory=0.0001, **on_the_cluster)


def test_odds_are_the_same_on_a_cluster(cluster, monkeypatch):
    client, _ = cluster
    budget = {"interpreted": 10_000}
    monkeypatch.setattr(sampling, "_BUDGETS", budget)

    def swap_budgets(budgets):
        old, sampling._BUDGETS = sampling._BUDGETS, budgets
        return old

    def tasks_done():
        return sum(client.run(lambda dask_worker: dask_worker.state.executed_count).values())

    def same_odds(subject, **how):
        how |= {"engine": "interpreted", "seed": 1}
        here, before = affray.odds(subject, **how), tasks_done()
        there = affray.odds(subject, scheduler=client.scheduler.address, **how)
        assert there.to_dict() | {"seconds": 0} == here.to_dict() | {"seconds": 0}
        assert tasks_done() > before
        return there

    under_way = affray.Fight("custom:d20", seed=1)
    under_way.do()
    usual, _ = client.run(swap_budgets, budget).values()
    try:
        same_odds(under_way, fights=20)
        assert same_odds("celestial:evening", fights=8).stages
        assert same_odds("micle:team").plans
    finally:
        client.run(swap_budgets, usual)


def test_worker_of_another_version_is_not_taken_for_a_bad_variant(cluster, monkeypatch):
    monkeypatch.setattr("affray.analysis.cluster.version_of", lambda system: "older")
    method = method_of(1, "interpreted", 1, 1)._replace(scheduler=cluster[0].scheduler.address)
    with Measurer(method, Progress()) as measurer:
        with pytest.raises(affray.AffrayError, match="another version"):
            measurer.sample(LazyEncounters(affray.load, [DUEL]), "", 1)
        team = affray.load("micle:team")
        odds = affray.odds(team, fights=1, engine="interpreted")
        with pytest.raises(affray.AffrayError, match="another version"):
            simple_plans(team, odds, method, Progress(), {}, measurer.cluster)


def test_task_that_nobody_waits_for_frees_its_worker(cluster):
    client, _ = cluster

    def busy():
        return sum(client.run(lambda dask_worker: len(dask_worker.active_keys)).values())

    with closing(Cluster(client.scheduler.address)) as ours:
        endless = ours.submit(Task(affray.load(DUEL), method_of(10**12, "interpreted", 1, 1), 0, 1))
        wait_until(busy)
        del endless
    wait_until(lambda: not busy())


def test_address_that_needs_certificates_is_an_error_of_ours(cluster):
    with pytest.raises(affray.AffrayError, match="TLS"):
        Cluster(cluster[0].scheduler.address.replace("tcp", "tls"))


def test_losing_every_worker_or_the_scheduler_ends_the_wait(cluster, monkeypatch):
    client, workers = cluster
    task = Task(affray.load(DUEL), method_of(10, "interpreted", 1, 1), 0, 1)
    with closing(Cluster(client.scheduler.address)) as ours:
        assert ours.submit(task)().fights == 10
        monkeypatch.setattr("affray.analysis.cluster._TIMEOUT", 0.2)

        def pause_for_a_while(dask_worker):
            dask_worker.memory_manager.memory_pause_fraction = False
            dask_worker.status = Status.paused
            dask_worker.loop.call_later(2, setattr, dask_worker, "status", Status.running)

        client.run(pause_for_a_while)
        assert ours.submit(task)().fights == 10
        finished = ours.submit(task)
        wait_until(lambda: any(client.has_what().values()))
        for worker in workers:
            worker.kill()
            worker.wait()
        with pytest.raises(affray.AffrayError, match="no workers left"):
            finished()
        with pytest.raises(affray.AffrayError, match="no workers left"):
            ours.submit(task)()
        waiting = ours.submit(task)
        client.shutdown()
        for step in (waiting, lambda: ours.submit(task)()):
            with pytest.raises(affray.AffrayError, match="the cluster"):
                step()


@pytest.mark.parametrize("address", ["", "no such scheme://x"])
def test_address_that_is_none_is_refused(address):
    with pytest.raises(affray.AffrayError, match="no cluster with a worker"):
        affray.sweep(DUEL, "Kai.speed=30", scheduler=address)
    with pytest.raises(affray.AffrayError, match="no cluster with a worker"):
        affray.odds(DUEL, scheduler=address)
