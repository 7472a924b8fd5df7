"""Starts the program that pip installed. This lies outside the package, whose import would load NumPy."""

import os
import signal
import sys


def main() -> None:
    for ignored_by_python in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(ignored_by_python, signal.SIG_DFL)
    os.execv(os.path.join(os.path.dirname(__file__), "clustcmp", "bin", "clustcmp"), sys.argv)
