"""Everything that talks to a wiki's API: the connection, every query, and the gate that every edit passes.

`transport` sends one request, and `client` adds the login, retries and continuation. A new query belongs in
`pages`, `revisions`, `logs` or `users`. Other packages call those, and never build a request themselves.
"""
