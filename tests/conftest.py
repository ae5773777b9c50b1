import os
import shutil
from datetime import date

import pytest
from filelock import FileLock
from hypothesis import settings

import wikibot
from tests.support import mediawiki
from tests.support.bot import Bot, by_title
from tests.support.export import export_xml
from tests.support.hurried import clock, hurried, proxy, watch  # noqa: F401
from tests.support.people import Wiki
from tests.support.story import entry, sheet

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome, report.longrepr = "failed", f"In CI a skip is a failure: {report.longrepr}"
    return report


def pytest_generate_tests(metafunc):
    if metafunc.definition.get_closest_marker("every_version"):
        metafunc.parametrize("installed_wiki", mediawiki.VERSIONS, indirect=True)


@pytest.fixture(autouse=True)
def isolated(tmp_path, monkeypatch):
    """No test sees the developer's own wiki, login, config or cache."""
    for name in [name for name in os.environ if name.startswith("WIKIBOT_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("WIKIBOT_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def installed_wiki(request, tmp_path_factory, worker_id):
    version = getattr(request, "param", mediawiki.DEFAULT_VERSION)
    if not mediawiki.home_of(version):
        pytest.skip(f"needs MediaWiki {version}, which `make system-packages` installs")
    root = tmp_path_factory.getbasetemp()
    folder = (root if worker_id == "master" else root.parent) / f"installed-wiki-{version}"
    with FileLock(f"{folder}.lock"):
        if not folder.exists():
            mediawiki.install(folder, version)
            Wiki(folder).save_logins()
    return folder


@pytest.fixture
def wiki(installed_wiki, tmp_path):
    """An empty, real wiki of this test's own."""
    shutil.copytree(installed_wiki, tmp_path / "wiki", ignore=shutil.ignore_patterns("l10n"))
    server = Wiki(tmp_path / "wiki")
    server.start()
    yield server
    server.stop()


@pytest.fixture
def bot(wiki, tmp_path):
    """The command, logged in to the test's wiki as SheetBot."""
    return Bot(tmp_path, wiki.api)


@pytest.fixture
def command(tmp_path):
    """The command, with no wiki."""
    return Bot(tmp_path)


@pytest.fixture
def audit_text(tmp_path):
    """Audits one page as a plain file. Returns its sheet's data, or None if it has no sheet."""

    def audit(text, *, rules=None, config=None, **options):
        (tmp_path / "Wren.wiki").write_text(text, encoding="utf-8")
        sheets = _audit(tmp_path, "Wren.wiki", rules, config, options)["sheets"]
        return sheets[0] if sheets else None

    return audit


@pytest.fixture
def audit_history(tmp_path):
    """Audits {title: [(timestamp, user, text), ...]} as an export; Staffer is staff. Sheets by title."""

    def audit(pages, *, rules=None, config=None, **options):
        (tmp_path / "export.xml").write_text(export_xml(pages), encoding="utf-8")
        return by_title(_audit(tmp_path, "export.xml", rules, config, {"staff": ["Staffer"], **options}))

    return audit


@pytest.fixture
def wren(audit_history):
    """Audits Wren's edits. Each is "DAY FIELDS" by Alice, or "DAY: ENTRY" by staff."""

    def audit(edits, rules, day="2026-01-01", system="FFaD", pages=(), **options):
        history, fields, entries = [], "", ""
        for edit in edits:
            when, text = edit.split(" ", 1)
            is_staff = when.endswith(":")
            fields, entries = (fields, f"{entries}\n{entry(text)}") if is_staff else (text, entries)
            history.append(
                (when.rstrip(":"), "Staffer" if is_staff else "Alice", sheet(fields, system) + entries)
            )
        everything = {"Wren": history, **dict(pages)}
        return audit_history(everything, rules=rules, as_of=date.fromisoformat(day), **options)["Wren"]

    return audit


def _audit(folder, name, rules, config, options):
    for option, toml in {"rules": rules, "config": config}.items():
        if toml is not None:
            options[option] = folder / f"test-{option}.toml"
            options[option].write_text(toml, encoding="utf-8")
    return wikibot.audit(folder / name, **options)
