"""Each of staff's decisions covers exactly the item that they were shown."""

from datetime import UTC, datetime, timedelta

import pytest

from tests.history.test_properties import statements
from tests.support.choices import on_paper
from tests.support.story import APPROVED, PaperWiki, entry, plot, sheet
from wikibot.auditing.batch import audit
from wikibot.auditing.context import AuditContext
from wikibot.config.options import Options
from wikibot.reports.choices import approval
from wikibot.sources.base import Selection
from wikibot.sources.opening import open_source

GRIP = "powers=Grip (+2): holding on to ropes"


class Table:
    """A game on paper, in which Alice's Maren and Bob's Osk are approved."""

    def __init__(self, folder):
        self.folder, self.wiki = folder, PaperWiki(datetime(2024, 6, 1, tzinfo=UTC))
        self.alice, self.bob, self.staff = (self.wiki[name] for name in ("Alice", "Bob", "Staffer"))

    def start(self, title, fields="combat=2|craft=1", system="FFaD", player="Alice"):
        self.wiki[player].save(title, sheet(fields, system))
        self.staff.append(title, APPROVED)

    def wait(self, days=3):
        self.wiki.now += timedelta(days=days)

    def report(self):
        options = Options(
            paths=(self.wiki.export(self.folder / "paper.xml"),),
            staff=("Staffer",),
            as_of=self.wiki.now.date(),
        )
        source = open_source(options)
        return audit(source, AuditContext.of(source, options), Selection())

    def __getitem__(self, title):
        return next(found for found in self.report().sheets if found.title == title)

    def findings(self, title=None):
        return self[title].open_findings if title else self.report().findings

    def states(self, title=None):
        return sorted((finding.code, finding.severity) for finding in self.findings(title))

    def choices(self, title=None):
        return {choice.label: choice for finding in self.findings(title) for choice in finding.choices}

    def choose(self, label, title=None):
        choice = self.choices(title)[label]
        on_paper(self.staff, choice, title)
        return choice

    def last_line(self, title):
        return self.wiki.text(title).splitlines()[-1]


@pytest.fixture
def game(tmp_path):
    table = Table(tmp_path)
    table.start("Maren")
    table.start("Osk", player="Bob")
    return table


def test_a_claim_is_accepted_alone_and_once_and_can_be_withdrawn(game):
    game.alice.append("Maren", entry("grant||9|Ran the fair") + entry("grant||9"))
    assert "The reason given is “Ran the fair”." in game.findings("Maren")[0].message
    accept, refuse = game.findings("Maren")[0].choices
    assert (accept.label, refuse.label) == ("Accept +9", "Refuse, pay nothing")

    on_paper(game.alice, accept, "Maren")
    assert game["Maren"].earned == 10
    assert list(game.choices("Maren")) == ["Accept +9", "Refuse, pay nothing", "Refuse the entry"]
    game.alice.replace("Maren", game.last_line("Maren"), "")
    for _ in range(2):
        on_paper(game.staff, accept, "Maren")
        assert (game["Maren"].earned, game.states("Maren")) == (19, [("pending-claim", "review")])
    assert game["Maren"].ledger[-1].vouched_by == "Staffer"

    on_paper(game.staff, refuse, "Maren")
    assert game["Maren"].earned == 10
    game.wait()
    game.staff.replace("Maren", game.last_line("Maren"), "Thought again.")
    assert game["Maren"].earned == 19


def test_a_decision_on_a_claim_that_has_since_changed_pays_nothing(game):
    game.alice.append("Maren", entry("grant||2"))
    accept = game.choices("Maren")["Accept +2"]
    game.alice.replace("Maren", "||2", "||20")
    on_paper(game.staff, accept, "Maren")
    assert (game["Maren"].earned, "Accept +20" in game.choices("Maren")) == (10, True)
    game.alice.replace("Maren", "||20", "||2")
    assert game["Maren"].earned == 10


def test_a_refused_claim_stops_waiting_and_the_player_may_clear_it_away(game):
    before = game.wiki.text("Maren")
    game.alice.append("Maren", entry("grant||9"))
    game.choose("Refuse, pay nothing", "Maren")
    [finding] = game.findings("Maren")
    assert (game["Maren"].verdict, finding.fix) == ("ok", "Remove the entry.")
    assert finding.message.endswith("Staffer refused this on 2024-06-01.") and "waits" not in finding.message
    game.alice.replace("Maren", "type=refused", "type=accepted")
    assert game["Maren"].earned == 10
    assert not [
        label for label in game.choices("Maren") if label not in ("Accept +9", "Refuse, keep staff's entry")
    ]
    game.alice.save("Maren", before)
    assert (game["Maren"].earned, game.states("Maren")) == (10, [])


@pytest.mark.parametrize(
    ("changed", "accept", "earned"), [(entry("grant||9"), "Accept +9", 19), ("", "Accept, withdraw +1", 10)]
)
def test_tampering_is_decided_with_both_figures_in_view(game, changed, accept, earned):
    game.staff.append("Maren", entry("grant||1"))
    game.alice.replace("Maren", entry("grant||1"), changed)
    assert list(game.choices("Maren")) == [accept, "Refuse, keep +1"]
    game.choose("Refuse, keep +1", "Maren")
    assert (game["Maren"].earned, game["Maren"].verdict) == (11, "ok")
    game.choose(accept, "Maren")
    assert (game["Maren"].earned, game.states("Maren")) == (earned, [])
    game.staff.replace("Maren", game.last_line("Maren"), "Withdrawn.")
    assert game["Maren"].earned == 11


@pytest.mark.parametrize("asks", [False, True])
def test_an_approval_covers_the_revision_that_staff_saw(game, asks):
    game.alice.save("Wren", sheet("combat=2") + APPROVED * asks)
    choice = game.choices("Wren")["Accept the approval"] if asks else approval(game["Wren"])
    slipped_in = game.alice.replace("Wren", "combat=2", f"combat=2|{GRIP}")
    for _ in range(2):
        on_paper(game.staff, choice, "Wren")
        assert game["Wren"].status == "active"
        assert [(f.code, f.revision) for f in game.findings("Wren")] == [("power-needs-review", slipped_in)]


@pytest.mark.parametrize("shift", [-1, 1000])
def test_an_approval_covers_the_same_text_after_an_import_renumbers_the_revisions(game, shift):
    game.alice.save("Wren", sheet("combat=2"))
    choice = approval(game["Wren"])
    game.alice.replace("Wren", "combat=2", f"combat=2|{GRIP}")
    on_paper(game.staff, choice, "Wren")
    game.wiki.pages = {"Wren": game.wiki.pages["Wren"]}
    for revision in game.wiki.pages["Wren"]:
        revision.id += shift
    assert (game["Wren"].status, game.states("Wren")) == ("active", [("power-needs-review", "review")])


@pytest.mark.parametrize("hidden", [sheet("combat=2"), plot("[[Osk]]")])
def test_staff_hear_of_a_first_sheet_or_a_plot_inside_nowiki(game, hidden):
    game.alice.save("Talk", f"Write it like <nowiki>{hidden}</nowiki>.\n<nowiki>{{{{TP}}}}</nowiki> pays.")
    game.alice.save("Typed", f"<nowiki>{hidden}</nowiki>")
    [finding] = game.findings()
    assert (finding.page, finding.code, "VisualEditor" in finding.fix) == ("Typed", "not-counted", True)
    assert [found.title for found in game.report().sheets] == ["Maren", "Osk"]


def test_an_approval_of_another_pages_revision_approves_nothing(game):
    game.alice.save("Wren", sheet())
    on_paper(game.staff, approval(game["Maren"]), "Wren")
    assert (game["Wren"].status, game.states("Wren")) == ("draft", [("unreadable-entry", "error")])


def test_accepting_a_power_does_not_accept_a_lowered_rank(game):
    lowered = game.alice.replace("Maren", "combat=2", "combat=1")
    bought = game.alice.replace("Maren", "craft=1", f"craft=1|{GRIP}")
    game.alice.append("Maren", "A story.")
    assert [finding.revision for finding in game.findings("Maren")] == [lowered, bought]
    assert list(game.choices("Maren")) == ["Accept +1", "Refuse, keep +2", "Accept Grip", "Refuse Grip"]
    game.choose("Accept Grip", "Maren")
    assert game.states("Maren") == [("trait-lowered", "error")]
    game.choose("Accept +1", "Maren")
    assert game.states("Maren") == []

    game.alice.replace("Maren", "combat=1", "combat=2")
    game.wait()
    game.alice.replace("Maren", "combat=2", "combat=1")
    game.alice.replace("Maren", "on to ropes", "on to ladders")
    assert game.states("Maren") == [("power-needs-review", "review"), ("trait-lowered", "error")]


@pytest.mark.parametrize(
    ("system", "before", "after", "accept", "refuse"),
    [
        ("FFaD", "combat=2", f"combat=2|{GRIP}", "Accept Grip", "Refuse Grip"),
        ("FFaD", "sorcery=Fire", "sorcery=Ice", "Accept Ice", "Refuse Ice"),
        (
            "FFaD",
            "race=Human|race type=mundane",
            "race=Dwarf|race type=mundane",
            "Accept the change",
            "Refuse the change",
        ),
        ("LotFP", "class=Fighter|level=1", "class=Fighter|level=2", "Accept 2", "Refuse, keep 1"),
    ],
)
def test_a_refused_change_is_an_error_until_it_is_taken_back(game, system, before, after, accept, refuse):
    for title in ("Wren", "Tansy"):
        game.start(title, before, system)
        game.alice.replace(title, before, after)
    game.wait()
    assert game["Wren"].verdict == "review"
    game.choose(refuse, "Wren")
    game.choose(accept, "Tansy")
    game.staff.append("Wren", entry("grant||1"))
    game.wait()
    assert (game["Wren"].verdict, game["Tansy"].verdict) == ("error", "ok")
    game.alice.replace("Wren", after, before)
    assert game["Wren"].verdict == "ok"


def test_an_exception_covers_one_error_and_no_worse_and_links_to_its_cause(game):
    first = game.alice.replace("Maren", "combat=2", "combat=3")
    for number in range(9):
        game.alice.append("Maren", f"Story {number}.")
    second = game.alice.replace("Maren", "craft=1", "craft=3")
    game.alice.append("Maren", "More.")
    combat, craft = game.findings("Maren")
    assert (combat.revision, craft.revision) == (first, second)
    on_paper(game.staff, combat.choices[0], "Maren")
    assert [finding.subject for finding in game.findings("Maren")] == [craft.subject]
    game.alice.replace("Maren", "combat=3", "combat=4")
    assert len(game.findings("Maren")) == 2


def earned(game):
    return tuple(found.earned - 10 for found in game.report().sheets)


def test_names_in_a_claimed_plot_are_decided_one_by_one(game):
    game.alice.save("Bell", plot("[[Maren]], [[Osk]]"))
    game.choose("Accept, pay Maren", "Maren")
    game.choose("Refuse, pay nothing", "Osk")
    assert (earned(game), game.states("Osk")) == ((1, 0), [("plot-claim", "warning")])
    game.alice.save("Bell", plot("[[Maren]], [[Osk]]") + "\nTidy me.")
    game.staff.save("Bell", plot("[[Maren]], [[Osk]]"))
    assert (earned(game), game.states("Osk")) == ((1, 0), [("plot-claim", "warning")])


@pytest.mark.parametrize(
    ("text", "accept", "refuse", "paid"),
    [
        (plot("[[Maren]]"), "Accept, stop paying Osk", "Refuse, keep paying", (1, 0)),
        ("Gone.", "Accept, stop paying the whole cast", "Refuse, keep staff's plot", (0, 0)),
        (
            plot("[[Maren]], [[Osk]]", "name=Bell|date=2024-09-01"),
            "Accept “Bell”, dated 2024-09-01",
            "Refuse, keep staff's plot",
            (0, 0),
        ),
    ],
)
def test_tampering_with_a_plot(game, text, accept, refuse, paid):
    game.staff.save("Bell", plot("[[Maren]], [[Osk]]"))
    game.alice.save("Bell", text)
    game.choose(refuse, "Osk")
    assert (earned(game), game["Osk"].verdict) == ((1, 1), "ok")
    game.choose(accept, "Osk")
    assert (earned(game), game.states("Osk"), game.states()) == (paid, [], [])
    game.staff.replace("Bell", game.last_line("Bell"), "Withdrawn.")
    assert earned(game) == (1, 1)


def test_many_claims_are_decided_together(game):
    game.alice.save("Bell", plot("[[Maren]], [[Osk]], A, B, C, D"))
    assert "They are Maren, Osk, A, B, C and D." in game.findings()[0].message
    game.choose("Refuse, pay none")
    assert (earned(game), [finding.refused for finding in game.findings()]) == ((0, 0), [True])
    game.choose("Accept, pay all 6")
    assert earned(game) == (1, 1)


@pytest.mark.parametrize("how", ["slip", "redirect", "move"])
def test_an_accepted_name_keeps_meaning_that_character(game, how):
    game.staff.save("Bell", plot("[[Marn]]"))
    title = {"slip": None, "redirect": "Maren", "move": "Marn"}[how]
    if how == "redirect":
        game.alice.save("Marn", "#REDIRECT [[Maren]]")
    elif how == "move":
        game.alice.move("Maren", "Marn")
    game.choose("Refuse, pay nobody", title)
    assert (earned(game), [finding.refused for finding in game.findings(title)]) == ((0, 0), [True])
    game.choose("Accept, pay Marn" if how == "move" else "Accept, pay Maren", title)
    assert (earned(game), game.states(title)) == ((1, 0), [])
    if how == "move":
        game.alice.move("Marn", "Mab")
    game.bob.save("Marn", "#REDIRECT [[Osk]]")
    assert earned(game) == (1, 0)
    alone = statements(game.wiki, game.folder, game.wiki.now.date(), ("Osk",))[1]
    assert [found.earned for found in alone.values()] == [10]


def test_dates_far_ahead_are_accepted(game):
    game.staff.append("Maren", entry("grant|2030-01-01|1"))
    game.staff.save("Bell", plot("[[Maren]], [[Osk]]", "date=2030-01-01"))
    game.choose("Accept the date", "Osk")
    game.choose("Accept the date", "Maren")
    assert game.states("Maren") == []


def test_a_change_to_a_set_of_traits_is_accepted_whole(game):
    game.start("Wren", "abilities=Might 2|skills=Climb, Swim|vocation=Scout|vocation skills=Climb", "D6")
    before = game.states("Wren")
    game.alice.replace("Wren", "vocation skills=Climb", "vocation skills=Swim")
    [finding] = [f for f in game.findings("Wren") if f.code == "vocation-changed"]
    on_paper(game.staff, finding.choices[0], "Wren")
    assert game.states("Wren") == before
