import subprocess
import sys
from pathlib import Path

SCRIPT = Path(__file__).parents[2] / "scripts" / "fetch.py"


def fetch(source, output):
    command = [sys.executable, SCRIPT, "friends", source, output]
    return subprocess.run(command, capture_output=True, text=True)


def test_a_wrong_checksum_stops_the_workflow(tmp_path):
    (tmp_path / "character-identification-trn.json").write_text("{}")
    done = fetch(tmp_path, tmp_path / "out")
    assert done.returncode == 1 and "wrong checksum" in done.stderr
    assert not list((tmp_path / "out").iterdir())


def test_the_true_files_pass(data, tmp_path):
    assert fetch(data / "friends", tmp_path).returncode == 0
    assert sorted(path.stem for path in tmp_path.iterdir()) == ["dev", "trn", "tst"]
