"""The command on both engines, with real processes and real kills."""

import os
import signal
import socket
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest
from stand_in import Archive, finish, has_ended, numbered, outputs_of, wait_until

from spacy_c2.jobs.folder.ray_session import private_ray

needs_ray = pytest.mark.skipif(not find_spec("ray"), reason="needs the ray extra")
on_both = pytest.mark.parametrize("engine", ["local", pytest.param("ray", marks=needs_ray)])
FILES = numbered(12)


@on_both
def test_bad_files_and_dead_workers_cost_only_themselves(tmp_path, engine):
    good = FILES | {"1/slow.txt": "slow"}
    archive = Archive(tmp_path, good | {"0/bad.txt": "bad", "0/fatal.txt": "fatal"})
    with archive.running("--engine", engine, "--workers", "2") as process:
        os.kill(archive.waiting_worker(), signal.SIGKILL)
        archive.go()
        status, lines = finish(process)
    assert archive.written() == outputs_of(good)
    assert status == 3, lines
    if engine == "ray":  # which has notices of its own about each death
        lines = [line for line in lines if line.startswith("spacy-c2: ")]
    assert lines.pop() == "spacy-c2: 13 linked, 0 already done, 2 skipped."
    bad, fatal = sorted(lines)
    assert bad.endswith("bad.txt: The file is bad.")
    assert "fatal.txt: 2 workers died" in fatal
    loads = [line.split() for line in archive.noted("loads")]
    assert len({pid for pid, _, _ in loads}) == len(loads) <= 5
    assert all(threads == limit for _, threads, limit in loads)


@on_both
def test_workers_end_with_a_killed_parent_and_the_job_resumes(tmp_path, engine):
    files = FILES | {"1/slow.txt": "slow"}
    archive = Archive(tmp_path, files)
    with archive.running("--engine", engine) as process:
        worker = archive.waiting_worker()
        wait_until(lambda: len(archive.written()) > 1)
        process.kill()
        wait_until(lambda: has_ended(worker))
    done = {name for name in files if f"{name}.jsonl" in archive.written()}
    archive.go()
    assert archive.run()[0] == 0
    assert archive.noted("converted") == sorted(files.keys() - done)
    assert archive.written() == outputs_of(files)


@on_both
@pytest.mark.parametrize(
    ("model", "cause"), [("unknown", "no such model"), ("fatal", "died while")]
)
def test_a_model_that_does_not_load_stops_the_run(tmp_path, engine, model, cause):
    archive = Archive(tmp_path, FILES)
    status, lines = archive.run("--engine", engine, "--model", model)
    # Ray has notices of its own about each death.
    (line,) = [line for line in lines if engine == "local" or line.startswith("spacy-c2: ")]
    assert (status, archive.written()) == (1, {})
    assert cause in line


@on_both
def test_a_finished_job_loads_nothing(tmp_path, engine):
    archive = Archive(tmp_path, FILES)
    archive.run()
    unimportable = "import sys; sys.modules.update(spacy=None, torch=None)"
    assert archive.run("--engine", engine, first=unimportable) == (
        0,
        ["spacy-c2: 0 linked, 12 already done, 0 skipped."],
    )
    assert len(archive.noted("loads")) == 1


@needs_ray
def test_a_cluster_is_joined_and_left_running(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join([os.path.dirname(__file__), *sys.path]))
    archive = Archive(tmp_path, FILES)
    with private_ray(cpus=1):
        import ray

        address = ray.get_runtime_context().gcs_address
        assert address.startswith("127.0.0.1:")
        assert not ray._private.worker._global_node.all_processes.get("dashboard")
        assert archive.run("--ray-address", address, "--workers", "5")[0] == 0
        assert ray.nodes()[0]["Alive"]
    assert archive.written() == outputs_of(FILES)
    assert len(archive.noted("loads")) == 1


@needs_ray
def test_rays_private_names_still_do_what_is_patched():
    """Reads Ray's source and starts nothing, since an unpatched Ray would use the network."""
    private = Path(find_spec("ray").origin).parent / "_private"
    node = (private / "node.py").read_text(encoding="utf8")
    assert node.count("def start_api_server(") == node.count("self.start_api_server(") == 1
    assert node.count("services.start_api_server(") == 1
    constants = (private / "ray_constants.py").read_text(encoding="utf8")
    assert "\nENABLE_RAY_CLUSTER = " in constants
    assert '"RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"' in constants


@needs_ray
def test_an_address_with_no_ray_is_one_line(tmp_path):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{deaf.getsockname()[1]}"
        status, (line,) = Archive(tmp_path, FILES).run("--ray-address", address)
    assert status == 1
    assert "No Ray answers" in line


def test_a_missing_ray_names_the_remedy(tmp_path):
    without_ray = "import sys; sys.modules['ray'] = None"
    status, (line,) = Archive(tmp_path, FILES).run("--engine", "ray", first=without_ray)
    assert status == 1
    assert "ray[data]" in line


def test_help_imports_nothing_heavy():
    program = "import sys; sys.modules.update(spacy=None, torch=None, ray=None)\n"
    program += "from spacy_c2.cli import main; main()"
    assert b"--workers" in subprocess.check_output(
        [sys.executable, "-c", program, "link", "--help"]
    )


@needs_ray
def test_a_ray_that_does_not_start_is_one_line(tmp_path):
    failing = "import ray\ndef init(**_): raise TimeoutError(ray.util.get_node_ip_address())\n"
    status, (line,) = Archive(tmp_path, FILES).run(
        "--engine", "ray", first=f"{failing}ray.init = init"
    )
    assert status == 1
    assert "Ray did not start (127.0.0.1)" in line
