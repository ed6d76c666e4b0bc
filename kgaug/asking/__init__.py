"""Asking a language model how to read the tables that kgaug doubts. Only `client` needs the `ask` extra.

`choosing` chooses the tables, `prompt` writes one out, `answers` checks the reply, and `deciding` makes it a decision.
"""
