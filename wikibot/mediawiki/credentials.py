"""How the bot logs in. Secrets come only from the environment, and are kept out of every message."""

import os
from dataclasses import dataclass, field

from wikibot.errors import WikibotError

_OAUTH = ("consumer_token", "consumer_secret", "access_token", "access_secret")


@dataclass(frozen=True)
class Credentials:
    """A bot password, or OAuth's four values, or neither. It is false for a visitor, who has neither."""

    username: str | None = None
    password: str = field(default="", repr=False)
    oauth: dict[str, str] = field(default_factory=dict, repr=False)

    @classmethod
    def from_environment(cls, username: str | None) -> "Credentials":
        oauth = {name: os.environ.get(_variable(name), "").strip() for name in _OAUTH}
        if any(oauth.values()):
            if missing := [name for name, value in oauth.items() if not value]:
                raise WikibotError(
                    f"OAuth needs all four of its values, and {_variable(missing[0])} is not set."
                )
            return cls(oauth=oauth)
        # A secret pasted from a file often brings its line end along.
        password = os.environ.get("WIKIBOT_PASSWORD", "").rstrip("\r\n")
        if username and not password:
            raise WikibotError(f"To log in as {username}, set WIKIBOT_PASSWORD.")
        if password and not username:
            raise WikibotError("WIKIBOT_PASSWORD is set, but WIKIBOT_USERNAME is not.")
        return cls(username, password)

    def __bool__(self) -> bool:
        return bool(self.username or self.oauth)

    def redact(self, text: str) -> str:
        """Remove the secrets from text that a server sent, since it might echo a request."""
        for secret in filter(None, (self.password, *self.oauth.values())):
            text = text.replace(secret, "…") if len(secret) >= 8 else text
        return text


def _variable(name: str) -> str:
    return f"WIKIBOT_OAUTH_{name.upper()}"
