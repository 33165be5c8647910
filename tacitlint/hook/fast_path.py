"""The entry point of `tacitlint-hook`."""

import sys

from tacitlint.hook import dispatch


def main() -> None:
    sys.stdout.write(dispatch.respond(sys.argv[1:], sys.stdin.buffer.read().decode("utf-8", "replace")))
