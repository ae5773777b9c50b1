from wikibot.terminal import emit_json, say

__all__ = ["emit_json", "say"]
