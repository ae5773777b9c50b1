"""Only wikitext holds plots and sheets."""

import json

import wikibot
from tests.support.bot import by_title
from tests.support.story import APPROVED, plot, sheet


def test_a_script_or_json_is_not_read_and_a_change_of_model_hides_nothing(wiki, tmp_path):
    staff, bob = wiki["Staffer"], wiki["Bob"]
    staff.save("Osk", f"{sheet()}\n{APPROVED}")
    staff.save("MediaWiki:Wikibot.json", json.dumps({"wording": {"closing": plot("Osk", "name=Example")}}))
    staff.save("User:Staffer/common.js", f"// {plot('Osk', 'name=Button')}")
    bob.save("User:Bob/common.js", f"// {sheet()}")
    staff.save("Bell", plot("Osk"))
    for title in ("Osk", "Bell"):
        bob.do("changecontentmodel", title=title, model="text", summary="Plain")

    export = wiki.export(tmp_path / "wiki.xml")
    for report in (wikibot.audit(wiki=wiki.api), wikibot.audit(export, staff=["Staffer"])):
        assert {title: found["earned"] for title, found in by_title(report).items()} == {"Osk": 11}
        assert not report["findings"]
