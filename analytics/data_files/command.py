"""Runs `twocoin analyze`, and turns each failure into one line and an exit status."""

import argparse
import gc
import io
import json
import os
import sys

from analytics.data_files.arguments import UsageError, build_parser, read_options
from surveys.common.quoting import make_inert


def main(argv: list[str]) -> int:
    """Run the command. Return 1 if the file cannot be used, and 2 for a wrong command line."""
    gc.disable()  # Collecting garbage while SciPy loads would only slow the start.
    try:
        options = build_parser().parse_args(argv)
        output = _analyze(options)
    except UsageError as error:
        return _fail(str(error), status=2)
    except OSError as error:
        return _fail(f"{options.file}: {error.strerror}.")
    except ValueError as error:
        return _fail(f"{options.file}: {error}")
    except MemoryError:
        return _fail(f"{options.file}: There is not enough memory to analyse this file.")
    except KeyboardInterrupt:
        return 130
    finally:
        gc.enable()
    return _print(output)


def _analyze(options: argparse.Namespace) -> str:
    keywords = read_options(options)

    # Imported late, so that --help and a mistyped flag do not wait for SciPy.
    from analytics.data_files.analysis import analyze_file
    from analytics.data_files.printout import write_printout
    from analytics.data_files.results import describe_analysis

    analysis = analyze_file(options.file, options.answer, **keywords)
    if not options.json:
        return write_printout(analysis)
    for caution in analysis.cautions:
        print(f"twocoin analyze: {make_inert(caution)}", file=sys.stderr)
    return json.dumps(describe_analysis(analysis), indent=2, allow_nan=False)


def _print(output: str) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        print(output, flush=True)
    except OSError as error:
        # Without this, Python would fail again, with a traceback, when it flushes on leaving.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if isinstance(error, BrokenPipeError):
            return 1
        return _fail(f"The results could not be written: {error.strerror}.")
    return 0


def _fail(message: str, status: int = 1) -> int:
    print(f"twocoin analyze: {make_inert(message)}", file=sys.stderr)
    return status
