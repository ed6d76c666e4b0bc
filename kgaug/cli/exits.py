"""The exit statuses. `docs/commands.md` says when each is given."""

DONE = 0
FAILED = 1
WRONG_USAGE = 2
NEEDS_A_LOOK = 3  # the job is done, but a person should look at it
