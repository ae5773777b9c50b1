"""Logs in, repeats the queries that an audit made, and parses none of the replies.

Usage: python floor.py API_URL QUERIES_FILE
"""

import json
import os
import sys
from pathlib import Path

import requests

api, queries = sys.argv[1:]
session = requests.Session()


def ask(**parameters):
    return session.post(api, data={"format": "json", **parameters}, timeout=60)


token = ask(action="query", meta="tokens", type="login").json()["query"]["tokens"]["logintoken"]
name, password = os.environ["WIKIBOT_USERNAME"], os.environ["WIKIBOT_PASSWORD"]
assert ask(action="login", lgname=name, lgpassword=password, lgtoken=token).json()["login"]["lguserid"]
replies = [ask(**query) for query in json.loads(Path(queries).read_text())]
assert not any("MediaWiki-API-Error" in reply.headers for reply in replies)
print(sum(reply.content.count(b'"contentformat":') for reply in replies))
