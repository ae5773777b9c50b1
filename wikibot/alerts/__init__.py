"""Messages to a chat or a mailbox, and a call to a monitor after each good run."""
