"""People at a test wiki: they edit through the API, as anyone could."""

import json
from datetime import UTC, datetime

import requests

from tests.support.export import export_xml
from tests.support.mediawiki import PASSWORD, Server
from tests.support.story import INDEX, INDEX_SUMMARY, index_since


class Person:
    def __init__(self, api, name, login=None):
        """`login` is what that property gave on this wiki, or on the one from which it was copied."""
        self.name, self._api, self._session = name, api, requests.Session()
        if login:
            cookies, self._tokens = login
            for cookie, value in cookies.items():
                self._session.cookies.set(cookie, value, domain="127.0.0.1")
        else:
            self._log_in()

    @property
    def login(self):
        return self._session.cookies.get_dict(), self._tokens

    def _log_in(self):
        token = self.call("query", meta="tokens", type="login")["query"]["tokens"]["logintoken"]
        login = self.call("login", lgname=self.name, lgpassword=PASSWORD, lgtoken=token)["login"]
        assert login["result"] == "Success", login
        self._tokens = self.call("query", meta="tokens", type="csrf|userrights|rollback")["query"]["tokens"]

    def attempt(self, action, **parameters):
        data = {"action": action, "format": "json", "formatversion": 2, **parameters}
        return self._session.post(self._api, data=data, timeout=60).json()

    def call(self, action, **parameters):
        reply = self.attempt(action, **parameters)
        assert "error" not in reply, reply
        return reply

    def do(self, action, token="csrf", **parameters):
        return self.call(action, token=self._tokens[f"{token}token"], **parameters)[action]

    def read(self, title):
        revisions = self.history(title, limit=1)
        return revisions[0]["slots"]["main"]["content"] if revisions else None

    def history(self, title, limit="max"):
        """Newest first."""
        fields = "ids|user|comment|content|flags|timestamp"
        reply = self.call(
            "query", titles=title, prop="revisions", rvprop=fields, rvslots="main", rvlimit=limit
        )
        return reply["query"]["pages"][0].get("revisions", [])

    def save(self, title, text, **more):
        """Returns the new revision's id."""
        result = self.do("edit", title=title, text=text, **more)
        assert result["result"] == "Success", result
        return result.get("newrevid")

    def append(self, title, text):
        return self.do("edit", title=title, appendtext=f"\n{text}").get("newrevid")

    def replace(self, title, old, new):
        text = self.read(title)
        assert old in text, text
        return self.save(title, text.replace(old, new, 1))

    def move(self, title, to, **more):
        self.do("move", to=to, movetalk=1, **{"from": title}, **more)

    def upload_export(self, xml):
        """As Special:Import does, which leaves a log entry."""
        data = {"action": "import", "format": "json", "interwikiprefix": "old", "assignknownusers": 1}
        data["token"] = self._tokens["csrftoken"]
        reply = self._session.post(self._api, data=data, files={"xml": ("old.xml", xml)}, timeout=60).json()
        assert "error" not in reply, reply

    def hide(self, title, revision, what="content"):
        self.do("revisiondelete", type="revision", target=title, ids=revision, hide=what)


class Wiki(Server):
    def __init__(self, folder):
        super().__init__(folder)
        saved = folder / "logins.json"
        logins = json.loads(saved.read_text()) if saved.exists() else {}
        self._people = {name: Person(self.api, name, login) for name, login in logins.items()}

    def save_logins(self):
        """Log the usual people in once, for every copy of this wiki. A login takes a seventh of a second."""
        self.start()
        try:
            logins = {name: self[name].login for name in ("Admin", "Staffer", "Alice", "Bob")}
        finally:
            self.stop()
        (self.folder / "logins.json").write_text(json.dumps(logins))

    def __getitem__(self, name):
        """`wiki["Alice"]` is Alice, logged in."""
        if name not in self._people:
            self._people[name] = Person(self.api, name)
        return self._people[name]

    def forget_people(self):
        self._people.clear()

    def text(self, title):
        return self["Admin"].read(title)

    def html(self, title):
        return self["Admin"].call("parse", page=title, prop="text")["parse"]["text"]

    def edits_by(self, name="SheetBot"):
        """Oldest first."""
        reply = self["Admin"].call("query", list="usercontribs", ucuser=name, uclimit="max", ucdir="newer")
        return reply["query"]["usercontribs"]

    def promote_bot(self):
        """Make the bot an administrator, as the admin's guide does."""
        self["Admin"].do("userrights", token="userrights", user="SheetBot", add="sysop")

    def rename(self, old, new):
        # Renaming became part of MediaWiki itself in 1.40.
        if (self.home / "extensions" / "Renameuser").exists():
            self.configure("wfLoadExtension('Renameuser');")
            script = "../extensions/Renameuser/maintenance/renameUser"
            self.maintain(script, "--oldname", old, "--newname", new)
        else:
            self.maintain("renameUser", old, new)
        # A script cannot clear the server's memory, which holds the old name.
        self.stop()
        self.start()

    def mark_upgraded(self):
        """Put the wiki in format 3 without running the bot."""
        self["Staffer"].save(INDEX, index_since(datetime(2000, 1, 1, tzinfo=UTC)), summary=INDEX_SUMMARY)

    def load(self, pages, *options):
        """Add pages with past dates: {title: [(timestamp, user, text), ...]}, oldest first."""
        dump = self.folder / "load.xml"
        dump.write_text(export_xml(pages), encoding="utf-8")
        self.load_file(dump, *options)

    def load_file(self, dump, *options):
        self.maintain("importDump", "--quiet", *options, dump)

    def export(self, path, *, current_only=False):
        path.write_text(
            self.maintain("dumpBackup", "--quiet", "--current" if current_only else "--full"), "utf-8"
        )
        return path
