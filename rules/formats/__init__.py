"""Reading ballot files. docs/files.md describes each format."""

from rules.errors import InputError
from rules.formats import sources
from rules.formats.ballot_file import BallotFile
from rules.formats.options import ReadOptions
from rules.formats.reading import Reading
from rules.prose.values import described

_AS_IT_COMES = ReadOptions()


def read(path: sources.Source, options: ReadOptions = _AS_IT_COMES) -> Reading:
    """Read ballots of any format from a path, an open file or a data frame.

    Raises `InputError`, with the line, if they are broken.
    """
    return read_bytes(sources.content(path), options)


def read_bytes(data: bytes, options: ReadOptions = _AS_IT_COMES) -> Reading:
    """Read the content of a ballot file. Raises `Ambiguous` where an option must settle it."""
    if not isinstance(data, bytes | bytearray | memoryview):
        raise InputError(
            f"Pass a file's bytes, not {described(data)}. For a path, an open file or a data "
            "frame, use rules.read."
        )
    if not isinstance(options, ReadOptions):
        raise InputError('Pass the options as, for example, rules.ReadOptions(best="highest").')
    return BallotFile(bytes(data), options).read()
