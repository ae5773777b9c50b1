"""The English words and patterns by which the reader recognizes what players write."""

import re

from wikibot.wikitext.numbers import MINUS

LONGEST_LINE = 1_000
DASH = f"[{re.escape(MINUS)}]"
SIGNED = rf"(?:\+|{DASH})?\d{{1,4}}"
UNIT = r"(?:bps?|build points?|points?|pts?)\b"


def any_of(words: str) -> re.Pattern[str]:
    """Compile alternatives into a pattern that finds one of them as whole words, in any case."""
    return re.compile(rf"(?i)(?<!\w)(?:{words})(?!\w)")


PRICE = re.compile(
    rf"(?i)(?:\bcosts?:? ?)?(?<![\w+.])({DASH}?\d{{1,3}}) ?{UNIT}|\b(?:costs?|price):? ?(\d+)|\[(\d\d?)\]"
)
BONUS = re.compile(r"(?<![\w+])\+(\d)(?![\d%])")
SPECIALTY = any_of(r"spec(?:s|\.|iali?t(?:y|ies)|iali[sz](?:ed|es|ing|ations?))?(?: in| is)?")

PLANNED = any_of(
    r"wish ?lists?|wish(?:es)?|wants?|wanted|plan(?:s|ned|ning)?|future|later|goals?|some ?day|eventually"
    r"|to buy|to ?do|next|saving|shopping|upcoming|ideas|proposed|pending|requested|unapproved"
    r"|not (?:yet|bought|purchased|approved)"
)
"""In a heading, these words say that what follows has not been bought."""
OUTDATED = any_of(
    r"(?:old(?:er)?|previous|original|former|earlier|first|starting|initial|archived?) (?:\w+ )?"
    r"(?:stats|sheets?|builds?|versions?|numbers|draft)|outdated|obsolete|superseded"
    r"|first approved|at (?:creation|chargen)|(?:before|pre)[ -](?:the )?(?:respec|rebuild|rework|revamp)"
)
EXAMPLES = any_of(r"rolls|(?:challenge|check) values|cheat ?sheet|quick reference")
HEDGE = any_of(
    PLANNED.pattern.removeprefix("(?i)") + r"|soon|maybe|hop(?:e|es|ing)|will|would|learning|working on"
    r"|tb[ad]|lost|los(?:es|t)|dropped|removed|refunded|sold|former(?:ly)?|no longer|temp(?:orar\w+)?|free"
    r"|denied|rejected|revoked|cancell?ed|unpaid|disputed|awaiting|approval|latent|dormant|untrained|unbought|\?"
)
"""Beside a purchase, these words put in doubt whether the character has it, or paid for it."""
WISH = any_of(r"wants?|would like|i'd like|hop\w+ (?:to|for)|plan\w* (?:to|on)|saving|some ?day|next point")
NEGATION = any_of(r"no|not|none|never|without|nor|neither|\w+n['’]t|non")
DENIAL = re.compile(
    rf"(?i)\W*(?:\w+ ){{0,3}}{NEGATION.pattern.removeprefix('(?i)')}(?!.*\b(?:but|except|only)\b)"
)
"""Matches a sentence such as "She has no magic"."""
OTHERS = any_of(
    r"(?:familiar|pet|companion|mount|steed|horse|servant|apprentice|twin|brother|sister|son|daughter)s?"
    r"|form|shape|transformed|while|when|if|wearing"
)
"""Beside ranks, these words say that they may be someone else's, or hold only at times."""
PRONOUN = any_of(r"s?he|they|i|it|his|her|hers|him|their|my|me|we|you|is|are|was|has|have|can|from|see")
DERIVED = re.compile(
    r"(?i)\(?(?:(?:all|every\w*|any\w*|the|other\w*|else|rest|remaining|unlisted|not listed|skills?"
    r"|attributes?|stats|is|are|at)\b[ :=]*){1,8}(?:(?:\+?0|zero|average|default)\W*)+"
    r"|(?:fortune )?mod(?:ifier)?\W+\d+\W*|fortune bonus\W+\d+\W*"
)
"""Lines that only repeat what the rules give, such as "All others 0" and "Fortune modifier: +2"."""
AWARD_LABEL = re.compile(
    r"(?i)(?:bp )?(?:from )?(?:time|tps?|tinyplots|plots|staff|grants?)(?: awards?| grants?| bp)?"
)
SUPERNATURAL = re.compile(
    r"(?i)blood(?!hound)|\btrue\b|supernatural|\bhalf|descen|ancest|\bwere|vampir|dragon(?!fly)|drake|demon|devil|angel"
    r"|kitsune|selkie|d?jinn|phoenix|unicorn|gr[iy]ph|griffin|spirit|ghost|undead|elemental|fa[ei]r|\bfey|sidhe|naga|\belf"
)
"""These suggest that a race has a price."""
ANIMALS = any_of(
    r"\w*(?:fox|wolf|cat|dog|hound|bear|rat|mouse|bat|deer|horse|taur|bird|hawk|snake)|vixen|rabbit|hare|otter|badger"
    r"|lion(?:ess)?|tiger|leopard|panther|cheetah|lynx|jaguar|cougar|coyote|jackal|hyena|raccoon|skunk|squirrel|ferret"
    r"|weasel|stoat|mink|marten|mole|hedgehog|beaver|stag|doe|elk|goat|sheep|ram|bull|cow|ox|boar|pig|mare|donkey|panda"
    r"|lizard|toad|frog|turtle|tortoise|owl|crow|raven|magpie|eagle|falcon|heron|sparrow|seal|kangaroo|monkey|human"
    r"|capybara|chinchilla|possum|opossum|porcupine|armadillo|shrew|vole|hamster|gerbil|chipmunk|meerkat|mongoose|lemur"
    r"|fennec|dingo|husky|collie|terrier|ocelot|serval|caracal|puma|wolverine|ermine|sable|bunny|moose|bison|zebra|camel"
    r"|llama|mule|pony|gazelle|antelope|elephant|rhino|walrus|gecko|alligator|crocodile|swan|goose|duck|parrot|moth"
)

DISCIPLINES = any_of(
    r"fire|water|earth|air|wind|ice|light(?:ning)?|shadows?|storms?|weather|spirits?|life|death|blood|nature|stone"
    r"|wards?|warding|healing|illusions?|glamour|dreams?|runes|\w+(?:mancy|pathy|kinesis|metry|voyance|cognition)"
)
"""Common names of sorcery paths and psionic fields. Two of them side by side are two purchases."""

RETIRED = re.compile(
    r"(?i)^\W*(?:status\W+|characters?\W+)?(?:retired|deceased|dead)(?: ?characters?| ?pcs?)?"
    r"(?!\W+(?:no|false|n/a|0)\b)(?:\W*$| ?[:(!–—]| - | as of| (?:in |since |on )?(?:\w+ ){0,2}(?:19|20)\d\d)"
    r"|^status\W+(?:retired|deceased|dead)[,.]"
)
"""Matches a line, a template or a category that is a mark of retirement."""
RETIRING = re.compile(
    r"(?i)\bno longer (?:in play|(?:being )?played)|\bout of play\b|\bhas been retired\b|\bretired from play"
    r"|\bcharacter (?:is|has been|was) (?:now )?(?:retired|dead|deceased)|\bnot playing\b.*, retired\W*$"
)
ACTIVE = re.compile(r"(?i)^\W*(?:status\W+)?active\b|\bun-?retired|\bback in play|\bout of retirement")
OUT_OF_PLAY = re.compile(
    r"(?i)\b(?:shelved|on hiatus|(?:i|i've|i have|now|been) retired"
    r"|retiring (?:him|her|them|this)|not playing"
    r"|left the game|(?:don't|no longer) play)\b"
    r"|\b(?:is|was) retired(?:$|[.,;!]| and| as of| now| since| in)|\(retired\)"
    r"|^\W*retire(?:ment|d(?:[.,]| in \d| since| (?:pc|character)))"
    r"|^\W*(?:status\W+)?(?:inactive|hiatus|frozen|archived|npc'?d"
    r"|unapproved|pending approval|former characters)\b"
    r"|^status\W.{0,40}\b(?:retired|dead|deceased|gone|left|pending|draft|awaiting)\b"
)
"""These words leave it unclear whether the character is in play."""

SYNONYMS = {
    "name": "character name, full name",
    "player": "played by, player name",
    "approved": "approved on, date approved, approval date",
    "race": "species, kind, breed, heritage, ancestry",
    "race type": "racial type",
    "specialties": "spec, specs, speciality, specialities, specialization, specializations, specialisation,"
    " specialisations",
    "languages": "langs, speaks, tongues",
    "psionics": "psi, psionic, psychic, field, fields, psion",
    "sorcery": "path, paths, sorceries, sorcerer, sorceress, sorcerous",
    "orders": "membership",
    "abilities": "order ability, order abilities, order power, order powers, order gift, order gifts",
    "powers": "spell, spells, gift, gifts, endowment, endowments, enchantment, enchantments, psionic gift,"
    " psionic gifts, psionic endowment, psionic endowments, racial power, racial powers",
}
"""Other labels for the fields of a sheet. They apply to each game that has the field."""
RANK_LISTS = "attribute, attributes, attribs, attrs, attr, atts, skill, skills, skillz"
SHEET_WORDS = (
    "stats, stat, statistics, sheet, charsheet, traits, trait, mechanics, crunch, numbers, build, game, ooc,"
    " system, ffad, purchases, purchase, physical, mental, social, current, ranks, scores, statblock, other,"
    " misc, miscellaneous"
)
LOG_WORDS = (
    "bp, bps, xp, build points, points, advancement, advancements, experience, awards, earnings, totals,"
    " changes, changelog, progression, accounting, bookkeeping"
)
PLOT_WORDS = "tp, tps, tinyplots, tiny plots, plots, plot history, plot log"
POWER_WORDS = (
    "magic, magick, magics, talents, talent, feats, techniques, tricks, perks, edges, advantages, knacks,"
    " knack, extras, supernatural, merits, boons, charms, rituals, disciplines, cantrips, racial, special,"
    " specials"
)
"""Labels of purchases whose kind, and so whose price, is not clear."""
FILLER_WORDS = (
    "and, of, the, his, her, their, my, known, special, other, list, bought, purchased, final, character,"
    " log, history, ledger, record, tracker, tracking, breakdown, summary, played, attended, completed,"
    " participation, participated, in, earned, spent, spoken, notable, trained, core, base, basic,"
    " native, racial, innate, natural, main, primary, secondary, additional"
)
BIOGRAPHY_WORDS = (
    "age, sex, gender, pronouns, height, weight, eyes, hair, fur, born, birthday, birthplace, home, job,"
    " occupation, profession, concept, title, alias, aliases, nickname, likes, dislikes, status, image,"
    " residence, family, faction, affiliation, alignment, religion, equipment, gear, inventory, possessions,"
    " weapon, weapons, armor, armour, notes, note, appearance, description, desc, personality, background,"
    " biography, story, relationships, contacts, hooks, logs, trivia, quotes, quote, gallery, theme,"
    " timezone, created, updated, contact, available, availability, location, hometown, origin, nationality,"
    " size, voice, quirks, flaws, fears, motivation, role, class, friends, allies, enemies, rivals,"
    " relations, spouse, children, parents, pic, picture, portrait, caption, color, colour, song, links,"
    " apparent age, hobbies, alts, wealth, money, colors, colours, markings, art, artist"
)


def is_name(text: str, *, has_terms: bool = False) -> bool:
    """Whether a text could be the name of a purchase, as opposed to a sentence.

    Only beside a price or a bonus may a name begin with a denial, as "Never Forgets" does.
    """
    words = text.split()
    is_title = all(word[0].isupper() for word in words if len(word) > 3) and not text.isupper()
    has_pronoun = PRONOUN.match(text) or (PRONOUN.search(text) and not is_title)
    is_denial = NEGATION.match(text) and not (has_terms and is_title and len(words) > 1)
    return 0 < len(words) <= (6 if is_title else 4) and not has_pronoun and not is_denial
