"""Two players fight, with nothing but the links and the edit form."""

from tests.support.browser import NARROW, chromium, scrolls_sideways
from tests.support.challenges import DEGREES, answers, ask
from tests.support.hurried import InProcess
from tests.support.mediawiki import PASSWORD
from tests.support.sheets import sheet

SCENES = "Project:Sheet audit/Scenes"
PAGES = ("Challenge", "Challenge/intro", "FFaD sheet")


def test_two_accounts_play_a_fight_with_a_change_of_weapon(wiki, tmp_path):
    bot = InProcess(tmp_path, wiki.api)
    bot.apply(
        "init",
        "--page=User:SheetBot/preload/challenge.css",
        *(word for name in PAGES for word in ("--page", f"Template:{name}")),
    )
    wiki["Staffer"].save("Osk O'Hara", sheet(player="Alice"))
    wiki["Staffer"].save("Maren", sheet(player="Bob"))

    def logged_in(browser, name, title):
        page = browser.new_page(java_script_enabled=False)
        page.set_default_timeout(120_000)
        page.goto(f"{wiki.url}/index.php?title=Special:UserLogin&returnto={title}")
        page.fill("#wpName1", name)
        page.fill("#wpPassword1", PASSWORD)
        page.click("#wpLoginAttempt")
        return page

    def save(page, add="", **fields):
        text = page.input_value("#wpTextbox1")
        for name, value in fields.items():
            text = text.replace(f"|{name}=", f"|{name}={value}")
        page.fill("#wpTextbox1", text + add)
        page.click("#wpSave")

    def answered(page):
        bot.apply("run")
        page.goto(f"{wiki.url}/index.php?title={SCENES}")
        return page.locator(".wikibot-answer").all_inner_texts()

    with chromium() as browser:
        alice = logged_in(browser, "Alice", "Osk O'Hara")
        alice.click("text=Start a challenge")
        assert "Say what your own character uses" in alice.inner_text("#mw-content-text")
        alice.fill("#wpSummary", "The bridge")
        save(alice, attribute="Prowess", skill="Combat", opponent="[[Maren]]|kind=swords")
        assert "Waiting for the bot" in alice.inner_text(".wikibot-answer")

        bob = logged_in(browser, "Bob", "Maren")
        assert answered(bob) == ["Waiting for Maren. Answer this challenge"]
        bob.click("text=Answer this challenge")
        save(bob, attribute="Strength", skill="Combat")
        assert bob.locator(".wikibot-challenge b").all_inner_texts()[-1] == "An answer"
        bob.goto(f"{wiki.url}/index.php?title={SCENES}&action=edit&section=1")
        bow = ask("Maren", attribute="Empathy", opponent="[[Osk O'Hara]]", kind="bows")
        save(bob, f"\nShe leaps back, and strings her bow.\n{bow}")
        swords, parry, waiting = answered(alice)
        assert not alice.locator(".wikibot-challenge a.new").count(), "a link is red"
        assert {swords.lower(), parry.lower()} <= {*DEGREES, "draw"} and "Waiting for Osk" in waiting

        alice.click("text=Answer this challenge")
        back = ask("Osk O'Hara", attribute="Prowess", opponent="[[Maren]]", kind="swords")
        save(alice, f"\nHe closes in again.\n{back}", attribute="Endurance")
        shown = answered(bob)
        assert shown[:2] == [swords, parry] and shown[4] == f"{swords} The earlier result stands."
        assert {shown[2].lower(), shown[3].lower()} <= {*DEGREES, "draw"}
        fatigue = bob.locator(".wikibot-fatigue").all_inner_texts()[3]
        assert all(words in fatigue for words in ("Maren: Strength −1", "Empathy −1", "O'Hara: Prowess −1"))
        assert "{{" not in bob.inner_text("#mw-content-text")
        bob.set_viewport_size(NARROW)
        bob.goto(f"{wiki.url}/index.php?title={SCENES}&useskin=minerva")
        assert not scrolls_sideways(bob)

        bob.locator(".wikibot-challenge a:text-is('Log')").first.click()
        assert bob.locator(".wikibot-answer").all_inner_texts() == [shown[0], shown[3], shown[4]]
    assert [answer["by"] for answer in answers(wiki.text(SCENES))] == [
        "Alice",
        "Bob",
        "Bob",
        "Alice",
        "Alice",
    ]
