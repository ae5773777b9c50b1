"""An audit for the admin: in the terminal, or as JSON, CSV or a web page."""
