"""The results of the Python package and of the program, in one form."""

import program


def sizes(side):
    return {"clusters": side.clusters, "size_mean": side.size_mean, "size_std": side.size_std}


def figures(result):
    """In the form of the program's JSON."""
    return {
        "items": result.items,
        "ignored_items": result.ignored_items,
        "aligned_by": result.aligned_by,
        "absent_chunks": result.absent_chunks,
        "cells": result.cells,
        "reference": sizes(result.reference),
        "candidate": sizes(result.candidate),
        "pairings": {
            name: {"weight": pairing.weight, "pairs": pairing.pairs, "of_optimal": pairing.of_optimal}
            for name, pairing in result.pairings.items()
        },
        "indices": result.indices,
    }


def program_figures(*words):
    result = program.compare(*words)
    del result["reference"]["source"], result["candidate"]["source"]
    del result["information_unit"], result["left_out"], result["notes"]
    return result
