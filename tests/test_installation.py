"""Installed outside the checkout, the package does the main job: its rules and templates come with it."""

import json
import shutil
import site
import subprocess
import sys
import venv

import pytest

from tests.support import ROOT


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, check=False, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture
def repository(tmp_path):
    """The working tree as a commit, so that the test sees changes that are not committed yet."""
    folder = tmp_path / "repository"
    for name in ("wikibot", "rules", "templates"):
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", ".gitignore"):
        shutil.copy(ROOT / name, folder)
    identity = ("-c", "user.name=Test", "-c", "user.email=test@example.org", "-c", "commit.gpgsign=false")
    for command in (("init",), ("add", "."), (*identity, "commit", "-m", "Snapshot")):
        run("git", *command, cwd=folder)
    return folder


@pytest.mark.parametrize("origin", ["wheel", "git URL"])
def test_an_installed_copy_does_the_main_job(wiki, bot, repository, tmp_path, origin):
    home = tmp_path / "home"
    venv.create(home)
    # The dependencies are lent, so that nothing is downloaded. The checkout is not among them.
    lent = [path for path in {*site.getsitepackages(), *sys.path} if path.endswith("site-packages")]
    next(home.glob("lib/*/site-packages")).joinpath("lent.pth").write_text("\n".join(lent))
    pip, offline = (home / "bin/python", "-m", "pip"), ("--no-deps", "--no-build-isolation", "--no-index")
    package = f"git+{repository.as_uri()}"
    if origin == "wheel":
        run(*pip, "wheel", *offline, "--wheel-dir", tmp_path, repository)
        package = next(tmp_path.glob("*.whl"))
    run(*pip, "install", *offline, "--ignore-installed", package)
    shutil.rmtree(repository)
    assert str(home) in run(
        home / "bin/python", "-c", "from wikibot.resources import *; print(RULES, end='')"
    )

    wiki["Staffer"].save("Osk", "{{FFaD sheet|combat=3|bp spent=}}\n{{BP entry|approved}}")
    for command in ("init", "run"):
        output = run(home / "bin/wikibot", command, "--apply", "--throttle=0", "--format=json", env=bot.env)
        assert {edit["status"] for edit in json.loads(output)["edits"]} == {"saved"}
    assert "bp spent=3" in wiki.text("Osk")
    assert "Combat is +3" in wiki.html("Talk:Osk")
