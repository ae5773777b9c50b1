"""What the gate leaves unsaved: because people or the wiki say no, or because saving would do harm."""

import re
import sqlite3
from contextlib import closing
from dataclasses import dataclass

from tests.support.export import export_xml
from tests.support.proxy import status
from tests.support.sheets import add_sheets, counts, outcomes, saved_by_bot, sheet
from wikibot.mediawiki.client import Client
from wikibot.mediawiki.credentials import Credentials
from wikibot.mediawiki.edits import CannotSave, Change, Edit, Outcome
from wikibot.mediawiki.gate import Gate
from wikibot.records.staff import Staff


def test_opt_outs_are_honoured_and_the_sheet_is_still_audited(wiki, hurried):
    for title, template in {
        "Closed": "{{nobots}}",
        "Denied": "{{Bots|deny=OtherBot, SheetBot}}",
        "Allowed": "{{bots|allow=SheetBot}}",
        "Quiet": "{{bots|optout=all}}",
    }.items():
        wiki["Staffer"].save(title, sheet(combat=3) + template)
    wiki["Alice"].save("Talk:Closed", "{{nobots}}")
    wiki["Alice"].save("Talk:Denied", "{{bots|optout=all}}")

    edits = hurried.apply("run")

    assert saved_by_bot(wiki, "counts") == ["Allowed", "Quiet"]
    assert saved_by_bot(wiki, "note") == ["Talk:Allowed"]
    assert outcomes(edits, "counts")["Closed"] == "skipped: the page opts out of this bot"
    assert outcomes(edits, "note")["Talk:Denied"] == "skipped: the page opts out of messages"
    assert outcomes(edits, "note")["Talk:Quiet"] == "skipped: the sheet opts out of messages"
    assert hurried.sheets()["Closed"]["verdict"] == "error"
    assert "[[:Closed]]" in wiki.text("Project:Sheet audit")


def test_a_page_that_saving_would_expand_is_left(wiki, hurried):
    leftovers = {
        "Subst": "{{subst:Later}}",
        "Safesubst": "{{ SAFESUBST:Later}}",
        "Spaced": "{{" + " " * 60 + "subst:Later}}",
    }
    harmless = {
        "Commented": "{{sub<!-- -->st:Later}} {{<!-- a|b} -->subst:Later}}",
        "Missing": "{{subst:Never made}}",
        "Quoted": "<nowiki>~~~~ {{subst:Later}}</nowiki>",
    }
    for title, leftover in (leftovers | harmless).items():
        wiki["Staffer"].save(title, sheet() + leftover)
    wiki["Alice"].save("Template:Later", "{{BP entry|grant|2024-03-01|50}}")
    wiki["Staffer"].upload_export(export_xml({"Tildes": [("2024-01-24", "Staffer", sheet() + "~~~~")]}))

    result = outcomes(hurried.apply("award", status=1), "counts")

    assert saved_by_bot(wiki, "counts") == sorted(harmless)
    assert all(result[title].startswith("failed: saving would expand") for title in (*leftovers, "Tildes"))
    assert all(wiki.text(title).endswith(text) for title, text in harmless.items())


def test_a_german_wiki_has_its_own_words_for_all_of_this(wiki, hurried):
    wiki.configure("$wgLanguageCode = 'de';")
    add_sheets(wiki, "List", "Redirected", combat=3)
    wiki["Staffer"].save("Closed", sheet() + "{{Vorlage:Nobots}}")
    wiki["Staffer"].save("Leftover", sheet() + "{{ers:Later}}")
    wiki["Alice"].save("Template:Later", "Words.")
    wiki["Alice"].save("Talk:List", "#Ask [[Osk]]")
    wiki["Alice"].save("Talk:Redirected", "#WEITERLEITUNG [[Talk:List]]")

    edits = hurried.apply("run", status=1)

    assert saved_by_bot(wiki, "counts") == ["List", "Redirected"]
    assert "Diskussion:List" in saved_by_bot(wiki, "note")
    assert "is a redirect" in outcomes(edits, "note")["Diskussion:Redirected"]


def test_the_stop_page_and_max_edits_halt_writing_and_the_summary_lists_the_rest(wiki, proxy, hurried):
    add_sheets(wiki, "A", "B", "C", "D")
    proxy.before("counts", lambda: wiki["Bob"].save("User:SheetBot/Stop", "0"))

    stopped = hurried("award", "--apply")
    assert stopped.status == 1
    assert [edit["title"] for edit in wiki.edits_by()] == ["TestWiki:Sheet audit/Rules", "A"]
    assert "Not saved D (counts): User:SheetBot/Stop is not empty" in stopped.out
    assert re.search(r"Run \S+: 2 edits saved, 4 not saved\.", stopped.out)

    wiki["Bob"].save("User:SheetBot/Stop", "")
    limited = outcomes(hurried.apply("award", "--max-edits", 1, status=1), "counts")
    assert limited == {
        "B": "saved",
        **dict.fromkeys("CD", "failed: the limit of --max-edits (1) was reached"),
    }
    assert len(hurried.apply("award", "--max-edits", 3)) == 3


def test_a_block_or_a_read_only_wiki_ends_the_run(wiki, proxy, hurried):
    add_sheets(wiki, "A", "B", "C")
    proxy.before("counts", lambda: wiki["Staffer"].do("block", user="SheetBot", reason="Misbehaving"))
    result = outcomes(hurried.apply("run", status=1), "counts")
    assert all("(blocked)" in result[title] for title in "ABC")
    assert len(proxy.edits) == 2, "the rules, and the first counts"

    wiki["Staffer"].do("unblock", user="SheetBot")
    proxy.before("counts", lambda: wiki.configure("$wgReadOnly = 'Moving house';"))
    result = outcomes(hurried.apply("run", status=1), "counts")
    assert all("(readonly)" in result[title] for title in "ABC")
    assert len(proxy.edits) == 3

    hurried("run", "--apply").assert_could_not_run("read-only")


def add_abuse_filters(wiki, filters):
    schema = (wiki.home / "extensions/AbuseFilter/db_patches/sqlite/tables-generated.sql").read_text()
    author, admin = ("af_actor", "1") if "af_actor" in schema else ("af_user, af_user_text", "1, 'Admin'")
    with closing(sqlite3.connect(wiki.folder / "db/my_wiki.sqlite")) as database, database:
        database.executescript(schema)
        for id, (action, pattern) in enumerate(filters.items(), 1):
            database.execute(
                f"INSERT INTO abuse_filter (af_id, af_pattern, {author}, af_timestamp,"
                " af_comments, af_public_comments, af_actions)"
                f" VALUES (?, ?, {admin}, '20240101000000', '', 'Rule', ?)",
                (id, pattern, action),
            )
            database.execute("INSERT INTO abuse_filter_action VALUES (?, ?, '')", (id, action))
    return "wfLoadExtension('AbuseFilter');"


def test_a_page_that_the_wiki_refuses_is_skipped_with_its_reason(wiki, proxy, hurried):
    reasons = {
        "Protected": "(protectedpage)",
        "Partly blocked": "(blocked)",
        "Filtered": "(abusefilter-disallowed)",
        "Warned": "(abusefilter-warning)",
        "Captcha": "(captcha)",
        "Spam": "(spamprotectionmatch)",
        "Blacklisted": "(spamblacklist)",
        "Firewalled": "(HTTP 403)",
        "Crashing": "HTTP 500",
    }
    for title in (*reasons, "Zed"):
        wiki["Staffer"].save(title, sheet() + f" <{title}>")
    wiki["Staffer"].append("Blacklisted", "{{Links}}")
    wiki["Staffer"].do("protect", title="Protected", protections="edit=sysop")
    wiki["Staffer"].do(
        "block", user="SheetBot", partial=1, allowusertalk=1, pagerestrictions="Partly blocked"
    )
    wiki["Staffer"].save("MediaWiki:Spam-blacklist", r"spam\.example")
    wiki.configure("$wgJobRunRate = 0;")
    wiki["Staffer"].save("Template:Links", "https://spam.example/")
    wiki.configure(
        "$wgUseDatabaseMessages = true;",
        "$wgJobRunRate = 0; $wgSpamRegex = ['/<Spam>/'];",
        add_abuse_filters(wiki, {"disallow": "page_title == 'Filtered'", "warn": "page_title == 'Warned'"}),
        "wfLoadExtensions(['SpamBlacklist', 'ConfirmEdit']);",
        "$wgBlacklistSettings = ['spam' => ['files' => []]];",
        "$wgGroupPermissions['bot']['skipcaptcha'] = false; $wgCaptchaTriggers['addurl'] = false;",
        "$wgCaptchaTriggers['edit'] = str_contains($_POST['text'] ?? '', '<Captcha>');",
    )
    for title, code in {"Firewalled": 403, "Crashing": 500}.items():
        proxy.always(status(code), lambda e, title=title: e.is_edit and f"<{title}>" in e.form["text"])

    result = outcomes(hurried.apply("award", status=1), "counts")

    assert {title: result[title] for title, reason in reasons.items() if reason not in result[title]} == {}
    assert saved_by_bot(wiki, "counts") == ["Zed"]
    assert counts(wiki.text("Warned")) == (None, None, None)


@dataclass(frozen=True)
class Append(Edit):
    job = "note"
    words: str
    summary: str = "Append"

    def change(self, page):
        return Change(f"{page.text}\n{self.words}", self.summary)


def open_gate(bot):
    login = Credentials(bot.env["WIKIBOT_USERNAME"], bot.env["WIKIBOT_PASSWORD"])
    client = Client(bot.env["WIKIBOT_WIKI"], login)
    gate = Gate(client, Staff(), throttle=0, max_edits=None)

    def save(edit):
        recorded = []
        try:
            gate.save(edit, gate.begin_save(client.texts([edit.title])[edit.title], recorded.append))
        except CannotSave as reason:
            return Outcome(edit.title, edit.job, "failed", str(reason))
        return recorded[-1]

    return save


def test_a_long_lived_gate_never_clicks_past_a_warning_or_keeps_hitting_a_filter(wiki, proxy, hurried):
    wiki["Alice"].save("Warned", "Hello.")
    wiki.configure(add_abuse_filters(wiki, {"warn": "page_title == 'Warned'"}))
    save = open_gate(hurried)

    reasons = [save(Append("Warned", words)).reason for words in ("One.", "One.", "Two.")]

    assert all("abusefilter-warning" in reason for reason in reasons)
    assert len(proxy.edits) == 2
    assert wiki.text("Warned") == "Hello."


def test_players_text_stays_text_in_summaries_and_the_terminal(wiki, hurried):
    awkward = "[[Main Page|here]] /* Top */ [[[x]]] &#91;&#91;y]] [bold red]\x9b2J\u202e"
    wiki["Alice"].save("Page", "Hello.")
    save = open_gate(hurried)
    for words in (awkward, "ab " * 400):
        edit = Append("Page", ".", summary=words)
        assert save(edit).status == "saved"
    query = {"list": "usercontribs", "ucuser": "SheetBot", "ucprop": "parsedcomment"}
    long, short = (e["parsedcomment"] for e in wiki["Admin"].call("query", **query)["query"]["usercontribs"])
    assert "<" not in short
    assert "Main Page|here]]" in short
    assert re.search(r"… \(wikibot note, run [\w-]+\)$", long)

    wiki["Staffer"].save("Osk", sheet().replace("grey", awkward))
    shown = hurried("award", "--diff").out
    assert "[bold red]\ufffd2J\ufffd" in shown
