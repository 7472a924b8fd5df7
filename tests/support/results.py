"""The results of the Python package and of the program, in one form."""

from dataclasses import asdict

import program


def figures(result):
    """In the form of the program's JSON."""
    return {
        "items": result.items,
        "ignored_items": result.ignored_items,
        "aligned_by": result.aligned_by,
        "cells": result.cells,
        "reference": asdict(result.reference),
        "candidate": asdict(result.candidate),
        "pairings": {
            name: {"weight": pairing.weight, "pairs": pairing.pairs, "of_optimal": pairing.of_optimal}
            for name, pairing in result.pairings.items()
        },
        "indices": result.indices,
    }


def program_figures(*words):
    result = program.compare(*words)
    del result["reference"]["source"], result["candidate"]["source"]
    return result
