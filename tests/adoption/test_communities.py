"""Model-written communities, each with the game file and the mapping that its admin would write."""

import tomllib

import pytest

from tests.support import ROOT

COMMUNITIES = ROOT / "fixtures" / "communities"
APPROVED = {
    **{"heroes": 18, "werewolves": 18, "salvagers": 15, "wanderers": 19, "mediums": 19, "airships": 19},
    **{"courtiers": 19, "runners": 17, "students": 18, "frontier": 20, "starship": 20, "changelings": 20},
    **{"mercenaries": 18, "investigators": 18, "riders": 19, "survivors": 20},
}


@pytest.mark.parametrize(("name", "approved"), APPROVED.items())
def test_pages_are_approved_with_their_own_totals_or_held(command, name, approved):
    folder = COMMUNITIES / name
    labels = tomllib.loads((folder / "labels.toml").read_text(encoding="utf-8"))
    options = [word for user in labels["staff"] for word in ("--staff", user)]
    options += [word for title in labels["characters"] for word in ("--page", title)]
    result = command(
        "adopt", folder / "wiki.xml.gz", "--config", folder / "wikibot.toml", *options, "--format", "json"
    )
    pages = [page for page in result.data["pages"] if page["result"] == "adopt"]
    for page in pages:
        found = {"earned": page["kept"], "spent": page["spent"], "retired": "retired" in str(page["entries"])}
        assert found == {"retired": False, **labels["characters"][page["title"]]}, page["title"]
    assert len(pages) >= approved
