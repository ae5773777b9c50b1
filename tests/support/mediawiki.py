"""A real MediaWiki on loopback: Debian's package, on SQLite and PHP's own server."""

import os
import shutil
import socket
import subprocess
import time
from pathlib import Path

import requests

from tests.support import ROOT

VERSIONS = ("1.39", "1.43")
DEFAULT_VERSION = os.environ.get("MEDIAWIKI") or VERSIONS[0]
PASSWORD = "throwaway-password-1"
BOT_PASSWORD = "0123456789abcdefghijklmnopqrstuv"
ACCOUNTS = {"Staffer": ["--sysop"], "SheetBot": ["--bot"], "Alice": [], "Bob": []}
OLD_GRANTS = "basic,highvolume,editpage,createeditmovepage"
GRANTS = {"SheetBot": f"{OLD_GRANTS},editmycssjs,protect", "Staffer": f"{OLD_GRANTS},editinterface,protect"}
GRANTS["Admin"] = f"{GRANTS['Staffer']},editsiteconfig"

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
$wgObjectCacheSessionExpiry = 86400;
$wgPingback = $wgEnableEmail = false;
$wgPasswordDefault = 'pbkdf2';
$wgPasswordConfig['pbkdf2']['cost'] = '10';
$wgPasswordAttemptThrottle = [];
$wgGroupPermissions['sysop']['deleterevision'] = true;
$wgRateLimits = [];
// A search index and editable messages are a fifth of the wiki's work, and few tests need either.
$wgDisableSearchUpdate = true;
$wgUseDatabaseMessages = false;
require __DIR__ . '/extra.php';
"""


def home_of(version):
    """The folder that holds this version's code, or None. `make system-packages` gets each version."""
    for home in (ROOT / ".mediawiki" / version, Path("/usr/share/mediawiki")):
        defines = home / "includes" / "Defines.php"
        if shutil.which("php") and defines.exists() and f"'MW_VERSION', '{version}." in defines.read_text():
            return home
    return None


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def install(folder, version=DEFAULT_VERSION):
    """Make a wiki's files. Admin and Staffer are sysops, SheetBot is a bot, Alice and Bob are players."""
    (folder / "l10n" / "opcache").mkdir(parents=True)
    (folder / "opcache").write_text(str(folder / "l10n" / "opcache"))
    (folder / "version").write_text(version)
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
    for name, grants in GRANTS.items():
        for app, granted in (("wikibot", grants), ("old", OLD_GRANTS)):
            _maintain(folder, "createBotPassword", "--appid", app, "--grants", granted, name, BOT_PASSWORD)
    # Later versions log these promotions, and Staffer would then not be staff in a history with past dates.
    _maintain(folder, "sql", "--query", "DELETE FROM logging WHERE log_type = 'rights'")


def _home(folder):
    return home_of((folder / "version").read_text())


def _php(folder):
    """Every copy of an installation shares MediaWiki's compiled code, but not its own settings."""
    (folder / "uncached").write_text(f"{folder}/\n")
    return [
        "php",
        "-dopcache.enable_cli=1",
        f"-dopcache.file_cache={(folder / 'opcache').read_text()}",
        "-dopcache.file_cache_consistency_checks=0",
        "-dopcache.validate_timestamps=0",
        f"-dopcache.blacklist_filename={folder}/uncached",
    ]


def _maintain(folder, script, *arguments):
    scripts = _home(folder) / "maintenance"
    runner = [scripts / "run.php"] if (scripts / "run.php").exists() else []
    command = [*_php(folder), "-dopcache.file_cache_only=1", *runner, scripts / f"{script}.php", *arguments]
    done = subprocess.run(command, env=_environment(folder), capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def _environment(folder):
    return {**os.environ, "MW_CONFIG_FILE": str(folder / "LocalSettings.php")}


class Server:
    """Serves a folder that `install` made, or a copy of one."""

    def __init__(self, folder):
        self.folder, self.port, self._process = folder, free_port(), None
        self.home = _home(folder)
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
        command = [*_php(self.folder), "-dapc.enable_cli=1", "-S", f"127.0.0.1:{self.port}", "-t", self.home]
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
