"""The package works when installed outside the checkout. It borrows this environment's dependencies."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def written():
    """What each installed copy wrote, by its files. Loading a model is slow, so equal copies write once."""
    return {}


@pytest.mark.parametrize("route", ["wheel", "git"])
def test_an_installed_copy_writes(tmp_path, route, written):
    pip = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]
    alone = ["--no-deps", "--no-build-isolation"]
    if route == "wheel":
        subprocess.run([*pip, "wheel", *alone, "--wheel-dir", tmp_path, ROOT], check=True)
        (source,) = tmp_path.glob("*.whl")
    elif (ROOT / ".git").exists():
        source = f"git+{ROOT.as_uri()}"
    else:
        pytest.skip("not a git checkout")
    site = tmp_path / "site"
    subprocess.run([*pip, "install", *alone, "--no-compile", "--target", site, source], check=True)

    files = [path for folder in ("penname", "bin") for path in sorted((site / folder).rglob("*"))]
    copy = tuple((path.relative_to(site), path.read_bytes()) for path in files if path.is_file())

    def run(*command):
        env = {**os.environ, "PYTHONPATH": str(site)}
        return subprocess.run(
            command, cwd=tmp_path, env=env, check=True, stdout=subprocess.PIPE, text=True
        ).stdout

    assert run(sys.executable, "-c", "import penname; print(penname.__file__)").startswith(str(site))
    style = ROOT / "examples" / "seafarer.txt"
    if copy not in written:
        options = ["--style", style, "--max-tokens", "5", "--json"]
        written[copy] = run(site / "bin" / "penname", "write", "Describe rain.", *options)
    assert json.loads(written[copy])["text"].strip()
