"""The guard on output files is the library's, so that the Python API has it too."""

from xpledger.exchange.output import output_file

__all__ = ["output_file"]
