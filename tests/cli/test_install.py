"""The package works when installed outside the checkout. It borrows this environment's dependencies."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize("route", ["wheel", "git"])
def test_an_installed_copy_has_its_command_its_data_and_the_example_voices(tmp_path, route):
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

    def run(*command):
        env = {**os.environ, "PYTHONPATH": str(site)}
        return subprocess.run(
            command, cwd=tmp_path, env=env, check=True, stdout=subprocess.PIPE, text=True
        ).stdout

    assert run(sys.executable, "-c", "import penname; print(penname.__file__)").startswith(str(site))
    shown = run(site / "bin" / "penname", "show", "seafarer", "--json", "--report", "page.html")
    assert json.loads(shown)["spellings"]["the"] == ["th'"]
    assert "<svg" in (tmp_path / "page.html").read_text(encoding="utf-8")
