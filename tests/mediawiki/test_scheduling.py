"""The manual's cron line, run as cron would run it."""

import os
import re
import subprocess
import sys

from tests.support.sheets import EARNED, add_sheets, counts
from wikibot.version import __version__


def test_the_cron_line_awards_quietly_and_speaks_up_on_failure(wiki, bot, tmp_path, pytestconfig):
    manual = (pytestconfig.rootpath / "docs/hosting.md").read_text(encoding="utf-8")
    line = re.search(r"```crontab\n(?:\S+ ){5}(.*)", manual)[1]
    assert "%" not in line, "cron takes it for a line end"
    (tmp_path / f"wikibot-{__version__}").symlink_to(sys.prefix)
    login = "".join(f"{name}={value}\n" for name, value in bot.env.items() if name.startswith("WIKIBOT_"))
    add_sheets(wiki, "Osk")

    def mail(environment_file):
        (tmp_path / "wikibot.env").write_text(environment_file)
        bare = {"HOME": str(tmp_path), "PATH": os.defpath}
        done = subprocess.run(["/bin/sh", "-c", line], env=bare, capture_output=True, text=True, check=False)
        return done.stdout + done.stderr

    assert mail(login) == ""
    assert counts(wiki.text("Osk"))[0] == EARNED
    assert "Which wiki?" in mail("")
