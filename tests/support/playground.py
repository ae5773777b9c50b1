"""`make wiki`: the demo game on a MediaWiki of its own, with the bot watching, until Ctrl-C."""

import signal
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

from tests.support import DEMO, mediawiki
from tests.support.bot import Bot
from tests.support.people import Wiki

WELCOME = """
The demo game is at {url}/index.php?title=Project:Sheet_audit
Players start at    {url}/index.php?title=Help:Character_sheets

Log in as Staffer to decide things, or as Alice or Bob to play. Each has the password {password}
The bot is watching, and answers within seconds. Ctrl-C stops it, and throws the wiki away.
"""


def play(folder):
    print("Installing a wiki with the demo game…", flush=True)
    mediawiki.install(folder / "wiki")
    wiki = Wiki(folder / "wiki")
    wiki.configure("$wgUseDatabaseMessages = true;")
    wiki.start()
    try:
        wiki.load_file(DEMO)
        bot = Bot(folder, wiki.api)
        wiki.promote_bot()
        bot.apply("init")
        # Only an interface administrator can install the builder.
        Bot(folder, wiki.api, "Admin").apply("init")
        bot.apply("run")
        with bot.start("watch", "--apply", "--poll", "1", "--throttle", "0", shown=True) as watch:
            try:
                print(WELCOME.format(url=wiki.url, password=mediawiki.PASSWORD), flush=True)
                watch.wait()
            finally:
                watch.terminate()
    finally:
        wiki.stop()


if __name__ == "__main__":
    if not mediawiki.home_of(mediawiki.DEFAULT_VERSION):
        sys.exit("This needs Debian's packages mediawiki, php-cli and php-sqlite3.")
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with tempfile.TemporaryDirectory() as name, suppress(KeyboardInterrupt):
        play(Path(name))
