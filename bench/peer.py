"""Pywikibot reads the sheets and extracts their templates. It checks nothing.

Usage: python peer.py API_URL current|histories
"""

import os
import sys
from pathlib import Path

api, what = sys.argv[1:]
account, _, application = os.environ["WIKIBOT_USERNAME"].partition("@")

# Pywikibot reads its configuration on import, and its default site is Wikipedia.
Path("passwords").write_text(
    f"({account!r}, BotPassword({application!r}, {os.environ['WIKIBOT_PASSWORD']!r}))"
)
Path("user-config.py").write_text(f"""\
family_files['loopback'] = {api!r}
family = mylang = 'loopback'
usernames['loopback']['loopback'] = {account!r}
password_file = 'passwords'
minthrottle = put_throttle = 0
""")
for name in ("passwords", "user-config.py"):
    Path(name).chmod(0o600)
os.environ["PYWIKIBOT_DIR"] = str(Path.cwd())

import pywikibot  # noqa: E402
from pywikibot import textlib  # noqa: E402

site = pywikibot.Site()
site.login()
assert site.logged_in()
sheets = pywikibot.Page(site, "Template:FFaD sheet").embeddedin(namespaces=[0, 2])
if what == "current":
    texts = (page.text for page in site.preloadpages(sheets, groupsize=500))
else:
    texts = (revision.text for page in sheets for revision in page.revisions(content=True))
print(sum(bool(textlib.extract_templates_and_params(text)) for text in texts))
