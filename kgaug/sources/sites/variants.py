"""Which of the variants of a text is read, where a wiki gives one for each script or region."""

# Mainland usage first, which is that of the KBs that kgaug is mostly used with.
_PREFERENCE = ("zh-cn", "zh-hans", "gan-hans", "zh-sg", "zh-my", "zh", "*")


def preferred(variants: dict[str, str]) -> str:
    """Choose among texts by their language codes. Failing a preferred one, take the first."""
    for code in _PREFERENCE:
        if code in variants:
            return variants[code]
    return next(iter(variants.values()), "")
