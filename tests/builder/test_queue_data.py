"""The script's queue has the same items as the dashboard."""

import json
import re

from tests.support.bot import codes
from tests.support.browser import install_script
from tests.support.choices import follow, links_on, the_link
from tests.support.sheets import sheet

DASHBOARD = "Project:Sheet audit"


def test_a_claim_on_a_draft_that_was_sent_back_stays_in_the_queue(wiki, hurried):
    hurried.configure('install = ["ffad"]')
    wiki["Alice"].save("Osk", sheet(entries=""))
    install_script(wiki, hurried)
    send_back = the_link(links_on(wiki, DASHBOARD), "Send back")
    follow(wiki["Staffer"], send_back, lambda text: text.replace("reason=", "reason=No."))
    wiki["Bob"].append("Osk", "{{BP entry|grant|bp=5}}")
    hurried.apply("run")

    queue = json.loads(re.search(r"wikibot data (.*) -->", wiki.text(f"{DASHBOARD}/Script/Queue"))[1])
    assert "sent-back" in codes(hurried.sheets()["Osk"])
    assert [(each["heading"], each["total"]) for each in queue["sections"]] == [("Claims and tampering", 1)]
