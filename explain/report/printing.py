"""The old place of `printable`."""

from explain.report.names import printable as printable
