"""Ways to lose a worker. A worker can import this module, but not that of a test."""

import re

import psutil


def die():
    psutil.Process().kill()


def spin():
    re.match(r"(a+)+b", "a" * 99)  # holds the interpreter lock


def freeze():
    psutil.Process().suspend()


def fail_once(fault, marker):
    if not marker.exists():
        marker.touch()
        fault()
    return "survived"
