"""Chooses the colours of a picture or an animation, and gives each cell one of them.

census counts the colours, fit chooses a palette from that count, match bends the source's colours
to a palette that the user gave, and mapping applies either kind.
"""
