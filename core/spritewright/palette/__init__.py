"""Chooses the colours of a picture or an animation, and gives each cell one of them.

census counts the colours, fit chooses a palette from that count, match bends the source's inks to
a palette that the user gave, subset takes the best few of one, and mapping applies either kind.
"""
