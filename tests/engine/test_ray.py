"""Runs on a real Ray, on loopback."""

import json
import secrets
import signal
import subprocess
import sys

import psutil
import pytest

ABS = "--target planted --op abs --op neg --dtype float32"

TWO_NODES = """
import pathlib, sys, tempfile
from fuzzops.engine.ray import private_start

with tempfile.TemporaryDirectory() as home, private_start(pathlib.Path(home)):
    from ray.cluster_utils import Cluster

    small = {"num_cpus": 1, "object_store_memory": 80 << 20}
    cluster = Cluster(True, head_node_args={"include_dashboard": False, **small})
    doomed = cluster.add_node(num_gpus=1, **small)
    print(cluster.address, flush=True)
    sys.stdin.readline()
    cluster.remove_node(doomed, allow_graceful=False)
    sys.stdin.read()
    cluster.shutdown()
"""


@pytest.mark.slow
def test_a_local_cluster_runs_the_same_engine(project):
    project.plant("nan")
    report = project.fuzz(f"{ABS} --ray local")
    assert (report["cases"], [finding["title"] for finding in report["findings"]]) == (
        500,
        ["abs gives a wrong result (NaN)"],
    )
    assert 0 < report["findings"][0]["detected_seconds"] <= report["findings"][0]["reported_seconds"]
    assert project.reproduce(report["findings"][0]).returncode == 1


@pytest.mark.slow
def test_a_lost_node_loses_no_finding_and_the_run_goes_on(project):
    project.plant("nan", "tail")
    project.write("nodes.py", TWO_NODES)
    project.variables |= {"RAY_AUTH_MODE": "token", "RAY_AUTH_TOKEN": secrets.token_hex(16)}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(
        [sys.executable, "nodes.py"], cwd=project.folder, env=project.variables, **pipes
    ) as ray:
        address = ray.stdout.readline().strip()
        project.variables["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "0"
        with project.start(
            "run", *ABS.split(), "--ray", address, "--budget", "5m", "--json", "run.json"
        ) as run:
            try:
                found = (line.split()[2] for line in run.stdout if line.startswith("new "))
                ids = {next(found), next(found)}
                family = psutil.Process(ray.pid).children(recursive=True)
                sockets = [connection for process in family for connection in connections(process)]
                print(file=ray.stdin, flush=True)
                assert "was lost, and the run goes on" in run.stderr.readline()
            finally:
                run.send_signal(signal.SIGTERM)
            run.communicate()
    report = json.loads((project.folder / "run.json").read_text())
    assert (
        ids
        == {finding["id"] for finding in report["findings"]}
        == {p.name for p in project.folder.glob("corpus/*/*")}
    )
    assert run.returncode == 1
    assert {socket.laddr.ip.removeprefix("::ffff:") for socket in sockets} == {"127.0.0.1"}


def connections(process):
    try:
        return [
            connection for connection in process.net_connections() if connection.status == psutil.CONN_LISTEN
        ]
    except psutil.NoSuchProcess:
        return []
