"""The workspace: a ledger of what cannot be rebuilt, and the stores that are projected from it."""
