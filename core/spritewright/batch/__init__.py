"""What the command, the worker and the pipeline share when they work on many files.

    scan, inputs                 which files are art
    clashes                      which names would be one file
    schedule, workers, child     what runs side by side, alone, or in another process
    ledger, destination          which files may be replaced
    survey                       which colours each file has

This file imports nothing, so that help and a build with nothing to do load no numpy.
"""
