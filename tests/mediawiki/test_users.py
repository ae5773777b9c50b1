"""The groups and accounts that the settings name are checked against the wiki."""

import pytest

from tests.support.hurried import InProcess
from tests.support.mediawiki import PASSWORD
from tests.support.sheets import EARNED, add_sheets, sheet


def test_a_slip_in_the_staff_settings_is_not_written_to_the_wiki(wiki, clock, tmp_path, caplog):
    bot = InProcess(tmp_path, wiki.api)
    add_sheets(wiki, "Osk")
    for key, group in (("groups", "sysops"), ("except_groups", "bots"), ("groups", "user")):
        bot.configure(f'staff.{key} = ["{group}"]')
        bot("run", "--apply").assert_could_not_run(group, "bureaucrat")
    assert wiki.edits_by() == []

    wiki.configure("$wgGroupPermissions['judge']['read'] = true;")
    wiki["Admin"].do("userrights", token="userrights", user="Bob", add="judge")
    wiki["Bob"].save("Maren", sheet())
    wiki["Admin"].do("userrights", token="userrights", user="Bob", remove="judge")
    wiki.configure()
    bot.configure('staff = {groups = ["judge"], accounts = ["staffer", "Stafer", "oldwiki>Tam"]}')
    assert {title: found["earned"] for title, found in bot.sheets().items()} == {
        "Maren": EARNED,
        "Osk": EARNED,
    }
    assert caplog.messages == ["The settings or --staff name Stafer, but the wiki has no such account."]


@pytest.mark.every_version
def test_a_named_account_is_followed_through_renames(wiki, clock, tmp_path, caplog):
    bot = InProcess(tmp_path, wiki.api)
    bot.configure('staff.accounts = ["Bob"]')

    def approved():
        return [title for title, found in bot.sheets().items() if found["status"] != "draft"]

    wiki["Bob"].save("Osk", sheet())
    assert approved() == ["Osk"]

    wiki.rename("Bob", "Rob")
    wiki.rename("Rob", "Robert")
    wiki.maintain("createAndPromote", "Bob", PASSWORD)
    wiki.forget_people()
    wiki["Bob"].save("Maren", sheet())
    assert approved() == ["Osk"]
    new_id = wiki["Bob"].call("query", meta="userinfo")["query"]["userinfo"]["id"]
    assert "now called Robert" in caplog.text
    assert f'{{name = "Bob", id = {new_id}}}' in caplog.text

    bot.configure(f'staff.accounts = [{{name = "Bob", id = {new_id}}}]')
    assert approved() == ["Maren"]
    bot.configure('staff.accounts = [{name = "Bob", id = 999}]')
    bot("audit").assert_could_not_run("999")

    wiki.rename("Alice", "Rob")
    bot.configure('staff.accounts = ["Rob"]')
    bot("audit").assert_could_not_run("now called Robert", "Another account was then renamed to Rob")
