"""A real MediaWiki on loopback: Debian's package, on SQLite and PHP's own server."""

import os
import shutil
import socket
import subprocess
import time
from pathlib import Path

import requests

HOME = Path("/usr/share/mediawiki")
PASSWORD = "throwaway-password-1"
BOT_PASSWORD = "0123456789abcdefghijklmnopqrstuv"
ACCOUNTS = {"Staffer": ["--sysop"], "SheetBot": ["--bot"], "Alice": [], "Bob": []}
GRANTS = "basic,highvolume,editpage,createeditmovepage"
HOW_TO_INSTALL = (
    "needs MediaWiki: apt-get install --no-install-recommends mediawiki php-cli php-sqlite3 php-apcu"
)

# Paths are worked out at run time, so that one installation can be copied for each test.
_SETTINGS = """
$wgSQLiteDataDir = __DIR__ . '/db';
// Waiting for the disk would be most of what an edit costs.
$wgDBservers = [[
    'type' => 'sqlite', 'dbname' => $wgDBname, 'load' => 1, 'variables' => ['synchronous' => 'OFF'],
]];
$wgLocalisationCacheConf = ['store' => 'files', 'storeDirectory' => '%(l10n)s'] + $wgLocalisationCacheConf;
unset($wgLocalisationCacheConf['storeServer']);
$wgObjectCaches[CACHE_DB]['server']['dbDirectory'] = $wgSQLiteDataDir;
$wgJobTypeConf['default']['server']['dbDirectory'] = $wgSQLiteDataDir;
$wgMainCacheType = function_exists('apcu_fetch') && PHP_SAPI !== 'cli' ? CACHE_ACCEL : CACHE_DB;
$wgSessionCacheType = CACHE_DB;
$wgPingback = $wgEnableEmail = false;
$wgPasswordDefault = 'pbkdf2';
$wgPasswordConfig['pbkdf2']['cost'] = '10';
$wgPasswordAttemptThrottle = [];
$wgGroupPermissions['sysop']['deleterevision'] = true;
$wgRateLimits = [];
require __DIR__ . '/extra.php';
"""


def is_available():
    return bool(shutil.which("php")) and (HOME / "api.php").exists()


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def install(folder):
    """Make a wiki's files. Admin and Staffer are sysops, SheetBot is a bot, Alice and Bob are players."""
    (folder / "l10n").mkdir(parents=True)
    _maintain(
        folder,
        "install",
        *("--dbtype", "sqlite", "--dbpath", folder / "db", "--confpath", folder, "--scriptpath", ""),
        *("--server", "http://127.0.0.1", "--skins", "Vector,MinervaNeue"),
        *("--extensions", "ParserFunctions,TemplateData", "--pass", PASSWORD, "TestWiki", "Admin"),
    )
    (folder / "extra.php").write_text("<?php\n")
    with (folder / "LocalSettings.php").open("a") as settings:
        settings.write(_SETTINGS % {"l10n": folder / "l10n"})
    for name, flags in ACCOUNTS.items():
        _maintain(folder, "createAndPromote", *flags, name, PASSWORD)
    for name in ("SheetBot", "Staffer"):
        _maintain(folder, "createBotPassword", "--appid", "wikibot", "--grants", GRANTS, name, BOT_PASSWORD)


def _maintain(folder, script, *arguments):
    command = ["php", HOME / "maintenance" / f"{script}.php", *arguments]
    done = subprocess.run(command, env=_environment(folder), capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def _environment(folder):
    return {**os.environ, "MW_CONFIG_FILE": str(folder / "LocalSettings.php")}


class Server:
    """Serves a folder that `install` made, or a copy of one."""

    def __init__(self, folder):
        self.folder, self.port, self._process = folder, free_port(), None
        self.url = f"http://127.0.0.1:{self.port}"
        self.api = f"{self.url}/api.php"
        self.configure()

    def configure(self, *php):
        """Replace the extra settings. They hold from the next request on."""
        lines = ["<?php", f"$wgServer = '{self.url}';", *php]
        (self.folder / "extra.php").write_text("\n".join(lines) + "\n")

    def maintain(self, script, *arguments):
        return _maintain(self.folder, script, *arguments)

    def start(self):
        (self.folder / "uncached").write_text(f"{self.folder}/\n")
        options = [
            "opcache.enable_cli=1",
            f"opcache.blacklist_filename={self.folder}/uncached",
            "apc.enable_cli=1",
        ]
        command = ["php", *(f"-d{option}" for option in options), "-S", f"127.0.0.1:{self.port}", "-t", HOME]
        with (self.folder / "server.log").open("a") as log:
            self._process = subprocess.Popen(command, env=_environment(self.folder), stdout=log, stderr=log)
        deadline = time.monotonic() + 30
        while True:
            try:
                requests.get(self.api, params={"action": "query", "format": "json"}, timeout=30)
                return
            except requests.ConnectionError:
                assert self._process.poll() is None and time.monotonic() < deadline, "the wiki did not start"
                time.sleep(0.02)

    def stop(self):
        if self._process:
            self._process.kill()
            self._process.wait()
            self._process = None
