"""Filler text that no two seeds share."""

import random


def prose(seed, lines=20):
    chooser = random.Random(seed)
    words = (" ".join(f"w{chooser.randrange(5000)}" for _ in range(10)) for _ in range(lines))
    return "".join(f"{line}.\n" for line in words)
