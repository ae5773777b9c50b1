"""A player and a member of staff run a character in a browser, with nothing but links, forms and Save."""

import re

import pytest

from tests.support.browser import NARROW, chromium, spoilt_words
from tests.support.hurried import InProcess
from tests.support.mediawiki import PASSWORD

HELP, WREN = "Help:Character sheets", "Wren O'Hara"


class Visitor:
    """Someone who is logged in. They know the address of the help page, and that of their character."""

    def __init__(self, browser, wiki, name):
        self.page, self._url = browser.new_page(java_script_enabled=False), wiki.url
        self.page.set_default_timeout(120_000)
        # Styles take the wiki longer than pages do, and only the last step looks at the layout.
        self.page.route("**/load.php*", lambda request: request.abort())
        self.visit(f"Special:UserLogin&returnto={HELP}")
        self.page.fill("#wpName1", name)
        self.page.fill("#wpPassword1", PASSWORD)
        self.page.click("#wpLoginAttempt")

    def visit(self, title):
        self.page.goto(f"{self._url}/index.php?title={title}")

    def follow(self, *labels):
        for label in labels:
            self.page.locator("#mw-content-text a", has_text=label).first.click()
            self.page.wait_for_load_state()

    def save(self, **fields):
        text = self.page.input_value("#wpTextbox1")
        for name, value in fields.items():
            text = re.sub(rf"(?m)^\| {name} =.*", f"| {name} = {value}", text)
        self.page.fill("#wpTextbox1", text)
        self.page.click("#wpSave")
        self.page.wait_for_load_state()

    def rename(self):
        self.follow("Give it its own name")
        self.page.click("button[name=wpMove]")

    def fill_in(self, blanks, filled):
        self.page.fill("#wpTextbox1", self.page.input_value("#wpTextbox1").replace(blanks, filled))

    def decide(self, label, reason=""):
        self.visit(HELP)
        self.follow("Dashboard", label)
        self.fill_in("reason=", f"reason={reason}")
        self.save()

    def reads(self, title=None):
        if title:
            self.visit(title)
        return " ".join(self.page.text_content("#mw-content-text").split())


@pytest.mark.every_version
def test_from_the_help_through_a_mistake_approval_a_claim_and_a_refusal(wiki, tmp_path):
    bot = InProcess(tmp_path, wiki.api)
    bot.configure('install = ["ffad"]')
    bot.apply("init")

    with chromium() as browser:
        alice, staff = (Visitor(browser, wiki, name) for name in ("Alice", "Staffer"))
        alice.follow("New FFaD character")
        first_form = alice.page.url
        for words in ("from −2 to +2", "A rank costs 1 BP", "| race = Animus", "who approve it"):
            assert words in alice.reads()
        alice.save(name=WREN, subterfuge=3)
        assert "The bot will check this sheet shortly" in alice.reads()
        alice.rename()
        alice.page.goto(first_form)
        assert not alice.page.locator("#wpTextbox1").count(), "the old title is a redirect, and is not edited"

        # The bot writes its counts while the last field is being filled in.
        alice.visit(WREN)
        alice.page.click("#ca-edit a")
        bot.apply("run")
        alice.save(powers="Iron Grip (+1): holding on")
        assert re.search(r"(?s)holding on\n\n<!-- The bot fills.*bp earned = 10", wiki.text(WREN))

        bot.apply("run")
        alice.visit(WREN)
        alice.follow("1 thing to fix")
        assert "In subterfuge: Subterfuge is +3" in alice.reads()
        alice.follow("edit the sheet")
        alice.save(subterfuge=2)
        bot.apply("run")
        assert "Waiting for staff to approve it" in alice.reads(WREN)

        staff.decide("Send back", "Give her a craft")
        bot.apply("run")
        assert "Nothing is waiting for staff" in staff.reads("Project:Sheet audit")
        for title in (WREN, f"Talk:{WREN}", "User talk:Alice"):
            assert re.search(
                "Staffer sent this draft back on [-0-9]+: “Give her a craft”", alice.reads(title)
            )
        alice.visit(f"{WREN}&action=edit")
        alice.save(craft=1)
        bot.apply("run")

        staff.decide("Approve this version")
        assert f"Approve this version of {WREN}" in wiki["Admin"].history(WREN)[0]["comment"]
        staff.visit(HELP)
        staff.follow("Help for staff", "New plot")
        staff.save(name="The Bell", characters=f"[[{WREN}]]")
        staff.rename()
        bot.apply("run")
        assert re.search("Approved.*BP earned ?11.*vouched by Staffer", alice.reads(WREN))

        alice.follow("Statement", "Ask for BP")
        alice.fill_in("bp=|note=", "bp=9|note=Slew a dragon")
        alice.save()
        bot.apply("run")
        assert re.search("Waiting for staff.*BP earned ?11.*Does not count", alice.reads(WREN))

        staff.decide("Refuse a grant of +9 BP", "It was asleep")
        assert "Slew a dragon" in wiki.text("Project:Sheet audit")
        bot.apply("run")
        assert "==" not in wiki.text(WREN), "the links' headings are gone"
        assert "Nothing is waiting for staff" in staff.reads("Project:Sheet audit")
        assert re.search("“It was asleep”.*BP earned ?11.*that staff turned down", alice.reads(WREN))
        alice.follow("what it concerns")
        assert re.search("“It was asleep”.*Slew a dragon", alice.reads())
        assert "Line " not in alice.reads()
        assert alice.reads("User talk:Alice").count("It was asleep") == 1

        alice.page.unroute("**/load.php*")
        alice.page.set_viewport_size(NARROW)
        assert "Subterfuge +2" in alice.reads(f"Talk:{WREN}&useskin=vector")
        assert spoilt_words(alice.page, ".mw-collapsible") == []

        alice.visit(HELP)
        alice.follow("New FFaD character")
        assert "| name = \n" in alice.page.input_value("#wpTextbox1")
