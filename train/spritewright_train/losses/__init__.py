"""The losses that more than one lesson uses, or that are too long to stand in theirs."""
