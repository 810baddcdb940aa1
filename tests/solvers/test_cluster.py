"""Jobs on a Dask cluster of two processes on this machine, each with two threads."""

import json
import os
import socket

import joblib
import pytest
from distributed import Client, LocalCluster

import logicpref as lp
from logicpref.ranking import dominance
from logicpref.solvers import cluster
from logicpref.solvers.jobs import is_parallel, run_jobs


@pytest.fixture(scope="module")
def client():
    settings = {"host": "127.0.0.1", "dashboard_address": None}
    with LocalCluster(n_workers=2, threads_per_worker=2, **settings) as local, Client(local) as one:
        yield one


def tasks_run(client):
    return client.run_on_scheduler(lambda dask_scheduler: dask_scheduler.n_tasks)


def test_jobs_go_to_the_workers_only_where_joblib_is_told_so(client):
    assert set(run_jobs(os.getpid, [()] * 4, 1)) == {os.getpid()}
    with joblib.parallel_config(backend="dask"):
        assert set(run_jobs(os.getpid, [()] * 8, 1)) <= set(client.run(os.getpid).values())
        assert list(run_jobs(is_parallel, [(1,)], 1)) == [False]
        with pytest.raises(lp.InputError, match="nonsense"):
            list(run_jobs(lp.loads, [("nonsense",)], 1))


def test_queries_and_ranks_are_as_on_one_machine(client, monkeypatch):
    monkeypatch.setattr(dominance, "_PARALLEL_WORK", 1)
    model = lp.generate_net(12, seed=1)
    pairs = lp.generate_comparisons(model, 30, flips=8, transparent_only=False).data.comparisons
    items = [model.space.decode(row) for row in [*pairs.better.tolist(), *pairs.worse.tolist()]]
    alone = [lp.entails(model, a, b).verdict for a, b in zip(items, items[30:] + items[:30])]
    assert set(alone) == {"entailed", "not_entailed"}
    with joblib.parallel_config(backend="dask"):
        before = tasks_run(client)
        answers = lp.entails_batch(model, items, items[30:] + items[:30], verify=True)
        between = tasks_run(client)
        ranking = lp.rank(model, items)
    assert before < between < tasks_run(client)
    assert [answer.verdict for answer in answers] == alone
    assert all(answer.verified for answer in answers)
    assert [each.layer for each in ranking] == [each.layer for each in lp.rank(model, items)]


def without_times(text):
    records = map(json.loads, text.splitlines())
    return [{key: each[key] for key in each if "seconds" not in key} for each in records]


@pytest.mark.parametrize(
    "command",
    ["query {}/dinner.cpn", "experiment search --labels 6 --repeats 2"],
)
def test_a_command_gives_the_same_on_a_cluster(
    client, cli, examples, command, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    words = [*command.format(examples).split(), "--json"]
    before = tasks_run(client)
    far = cli(*words, "--cluster", client.scheduler.address)
    assert far.status == 0, far.err
    assert tasks_run(client) > before
    assert without_times(far.out) == without_times(cli(*words).out)


def test_a_scheduler_that_is_not_there_is_a_clear_error(cli, examples, monkeypatch):
    monkeypatch.setattr(cluster, "_CONNECT_SECONDS", 0.2)
    with socket.socket() as own:
        own.bind(("127.0.0.1", 0))
        for address in (f"tcp://127.0.0.1:{own.getsockname()[1]}", "no://where"):
            run = cli("query", examples / "dinner.cpn", "--cluster", address)
            assert (run.status, "no Dask scheduler answers" in run.err) == (2, True)
