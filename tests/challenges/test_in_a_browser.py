"""Two players fight, with the script's form, and with nothing but the links and the edit form."""

import re

from tests.support.browser import NARROW, chromium, install_script, logged_in, scrolls_sideways, visit
from tests.support.challenges import DEGREES, answers, ask
from tests.support.hurried import InProcess
from tests.support.mediawiki import PASSWORD
from tests.support.sheets import sheet

SCENES = "Project:Sheet audit/Scenes"
PAGES = ("Challenge", "Challenge/intro", "Challenge/waiting", "FFaD sheet")


def test_two_accounts_play_a_fight_with_a_change_of_weapon(wiki, tmp_path):
    bot = InProcess(tmp_path, wiki.api)
    bot.apply(
        "init",
        "--page=User:SheetBot/preload/challenge.css",
        *(word for name in PAGES for word in ("--page", f"Template:{name}")),
    )
    wiki["Staffer"].save("Osk O'Hara", sheet(player="Alice"))
    wiki["Staffer"].save("Maren", sheet(player="Bob"))

    def without_script(browser, name, title):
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
        alice = without_script(browser, "Alice", "Osk O'Hara")
        alice.click("text=Start a challenge")
        assert "Say what your own character uses" in alice.inner_text("#mw-content-text")
        alice.fill("#wpSummary", "The bridge")
        save(alice, attribute="Prowess", skill="Combat", opponent="[[Maren]]|kind=swords")
        assert "Waiting for the bot" in alice.inner_text(".wikibot-answer")

        bob = without_script(browser, "Bob", "Maren")
        assert answered(bob) == ["Waiting for Maren. Answer this challenge · Withdraw or decline"]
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


def test_two_accounts_fight_three_exchanges_by_form_among_other_scenes(wiki, tmp_path):
    bot = InProcess(tmp_path, wiki.api)
    bot.configure('install = ["ffad"]')
    install_script(wiki, bot)
    wiki["Alice"].save("Osk", "{{FFaD sheet|player=Alice|prowess=2|combat=1|specialties=Combat (Spears)}}")
    wiki["Bob"].save("Maren", "{{FFaD sheet|player=Bob|strength=1}}")
    bot.apply("run")

    def send(page, link, verb, **chosen):
        link.click()
        form = page.locator("form.wb-challenge")
        for label, value in chosen.items():
            control = form.get_by_label(label.replace("_", " ")).first
            is_list = control.evaluate("control => control.tagName") == "SELECT"
            control.select_option(value) if is_list else control.fill(value)
        assert not re.search(r"\d", form.inner_text()), "the form shows a figure"
        form.get_by_role("button", name=verb).click()
        page.wait_for_selector("text=for the bot" if "Scene" in chosen else "text=Saved.")
        bot.apply("run")

    def in_the_duel(page, words):
        visit(page, wiki, SCENES)
        page.wait_for_function("document.head.innerHTML.includes('wb-challenge')")
        return page.locator(".wikibot-challenge", has_text="Maren").get_by_text(words).last

    with chromium() as browser:
        alice, bob = logged_in(browser, wiki, "Alice"), logged_in(browser, wiki, "Bob", viewport=NARROW)
        wiki["Bob"].do("options", change="skin=minerva")
        visit(alice, wiki, "Osk")
        alice.wait_for_selector("text=Open the builder")
        first = {"Attribute": "Prowess", "Specialty": "Spears", "Opponent": "Maren"}
        send(alice, alice.get_by_text("Start a challenge"), "Ask", Scene="The bridge", **first)
        troll = ask("Osk", attribute="Presence", opponent="the troll")
        wiki["Alice"].append(SCENES, f"\n== The market ==\n{troll}")
        bot.apply("run")

        for title, words in (
            ("User talk:Bob", "Maren"),
            ("Maren", "Maren"),
            ("Project:Sheet audit", "the troll"),
        ):
            visit(bob, wiki, title)
            assert f"Osk challenged {words} in" in bob.inner_text("#mw-content-text"), title
        send(bob, in_the_duel(bob, "Answer this challenge"), "Answer", Attribute="Strength")
        send(bob, in_the_duel(bob, "Next roll"), "Ask", Attribute="Empathy", Kind_of_contest="bows")
        send(alice, in_the_duel(alice, "Answer this challenge"), "Answer", Attribute="Endurance")
        send(alice, in_the_duel(alice, "Next roll"), "Ask", Attribute="Strength")
        send(bob, in_the_duel(bob, "Answer this challenge"), "Answer", Attribute="Prowess")
        in_the_duel(bob, "Next roll").click()
        bob.wait_for_selector("form.wb-challenge")
        assert not scrolls_sideways(bob)
        for page in (alice, bob):
            send(page, in_the_duel(page, "Close the conflict"), "Close the conflict")
        visit(bob, wiki, "Maren")
        assert "challenged" not in bob.inner_text("#mw-content-text")

    duel, [market] = map(answers, wiki.text(SCENES).split("== The market =="))
    assert [answer["name"] for answer in duel] == [
        "Osk",
        "Maren",
        "Maren",
        "Osk",
        "Osk",
        "Maren",
        "Osk",
        "Maren",
    ]
    assert all(answer["result"] in {*DEGREES, "draw"} and "kept" not in answer for answer in duel[:6])
    assert [answer["result"] for answer in (*duel[6:], market)] == ["closing", "closed", "waiting"]
    assert wiki.text("User talk:Bob").count("== A challenge to Maren ==") == 2
