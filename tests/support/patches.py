"""Conditions that a small test would not meet by itself: another release, and the batches of a large run."""

import sys
from contextlib import ExitStack, contextmanager
from unittest import mock

from kgaug import identity, words
from kgaug.workspace import fact_update, packed_claims, quad_loader, snapshot


@contextmanager
def release(*synonyms):
    """Act as another release of kgaug, whose word lists have more groups of synonyms, such as `馆长|负责人`."""
    added = [group.split("|") for group in synonyms]
    taken = {name for group in added for name in group}
    groups = [[name for name in group if name not in taken] for group in words.synonym_groups()] + added
    version = identity.digest(identity.code_version(), *synonyms)
    modules = [module for name, module in list(sys.modules.items()) if name.startswith("kgaug.")]

    def clear_caches():
        for module in modules:
            for member in list(vars(module).values()):
                if hasattr(member, "cache_clear") and not member.__module__.startswith("kgaug.models"):
                    member.cache_clear()

    with ExitStack() as patches:
        patches.callback(clear_caches)
        patches.enter_context(mock.patch.object(words, "synonym_groups", lambda: groups))
        for module in modules:
            if hasattr(module, "code_version"):
                patches.enter_context(mock.patch.object(module, "code_version", lambda: version))
        clear_caches()
        yield


@contextmanager
def small_batches(size):
    """Write facts back a few at a time, as a large run does by the thousand."""
    with (
        mock.patch.object(fact_update, "_BATCH", size),
        mock.patch.object(packed_claims, "_CLAIMS_A_BUNDLE", size),
        mock.patch.object(quad_loader, "_QUADS_A_LOAD", 100 * size),
        mock.patch.multiple(snapshot, _BLOCKS_A_BATCH=1, _FEW_FACTS=4 * size),
    ):
        yield
