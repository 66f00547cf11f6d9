"""A workbook's zip archive, which measures every part before openpyxl may parse it.

A few kilobytes can unpack to millions of cells, and openpyxl has no limits of its own. Counting
tags in the raw bytes is rough, but it is far quicker than parsing them.
"""

import copy
import io
import re
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import IO, Any

from surveys.common.spreadsheets.errors import TableError
from surveys.common.spreadsheets.grids import MOST_COLUMNS

COPY_THE_TABLE = " Copy the table alone into a new workbook, or save it as CSV."
_MOST_SHEETS = 100
_MOST_PARTS = 2000
_MOST_MERGES = 20_000
# These three are multiplied by the limit on a file's size. So an upload of 10 MB may hold 50 MB of
# XML, with about a million cells (two elements each) and 400,000 different texts.
_UNPACKED_BYTES, _ELEMENTS, _TEXTS = 5, 1 / 5, 1 / 25
# The bytes and elements that a part may unpack to for each byte that it takes in the archive.
_MOST_INFLATION, _MOST_DENSITY = 100, 4
# openpyxl holds a whole row, or a whole list of styles or links, in memory.
_MOST_HELD_ELEMENTS = 8 * MOST_COLUMNS
# A chunk is longer than any cell, so one without a tag cannot be part of a sound sheet.
_CHUNK = 2**18
# With any other method of packing, zipfile unpacks without a limit.
_PACKINGS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
_PART_SIGNATURE = b"PK\x01\x02"

_PREFIX = rb"(?:\w{1,20}:)?"
_ROW_OR_TEXT = re.compile(rb"<%b(?:row|si)[\s/>]" % _PREFIX)
_VALUE_END = re.compile(rb"</(?<![>\s]</)%b[vt]>" % _PREFIX)
_MERGE = re.compile(rb"<%bmergeCell\s+ref=[\"']([\w:$]{1,30})" % _PREFIX)
_SHEET = re.compile(rb"<%bsheet\s" % _PREFIX)


def refuse_workbook(cause: str) -> TableError:
    return TableError(f"The workbook {cause}.{COPY_THE_TABLE}")


def has_sheet(data: bytes, name: str) -> bool:
    """Look for a sheet without opening the workbook, so that a caller can choose its limits."""
    if data.count(_PART_SIGNATURE) > _MOST_PARTS:
        return False
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if (part := archive.getinfo("xl/workbook.xml")).compress_type not in _PACKINGS:
                return False
            with archive.open(part) as file:
                listing = file.read(_CHUNK)
    except Exception:  # Whoever opens the workbook says what is wrong with it.
        return False
    named = rb"<%bsheet\s[^<>]*\bname=[\"'] *%b *[\"']" % (_PREFIX, re.escape(name.encode()))
    return bool(re.search(named, listing, re.IGNORECASE))


@dataclass
class PartCounts:
    elements: int = 0
    values: int = 0
    sheets: int = 0
    # A sheet has at least this many rows that are visible and hold a value.
    least_rows: int = 0
    # A sheet lists its merged ranges after its rows, which is too late for a reader that streams.
    merges: list[bytes] = field(default_factory=list)
    # Why the part must not be parsed. A picture, for one, is never opened and may hold anything.
    fault: str = ""
    _held: int = 0
    _tail: bytes = b""

    def add(self, chunk: bytes) -> int:
        """Count the part's next bytes, and return how many elements open in them."""
        opened = chunk.count(b"<") - chunk.count(b"</")
        self.elements += opened
        # Each value has an opening and a closing tag.
        self.values += (chunk.count(b"v>") + chunk.count(b"is>")) // 2
        # Only the rows that end in this chunk are counted, so none is counted twice.
        self.least_rows += sum(map(bool, map(_VALUE_END.search, chunk.split(b"row>")[:-1])))
        self.least_rows -= chunk.count(b' hidden="1') + chunk.count(b' hidden="t')
        self.sheets += len(_SHEET.findall(chunk)) if b"sheetId" in chunk else 0
        whole_tags, _, self._tail = (self._tail[-200:] + chunk).rpartition(b">")
        self.merges += _MERGE.findall(whole_tags) if b"mergeCell" in whole_tags else []
        self._held = 0 if _ROW_OR_TEXT.search(chunk) else self._held + opened
        if len(self.merges) > _MOST_MERGES:
            self.fault = f"has more than the limit of {_MOST_MERGES:,} merged cells"
        elif self._held > _MOST_HELD_ELEMENTS:
            self.fault = "has too many cells in one row, or too many styles or links"
        elif self.sheets > _MOST_SHEETS:
            self.fault = f"has more than the limit of {_MOST_SHEETS} sheets"
        elif len(chunk) == _CHUNK and not opened:
            self.fault = "holds a text longer than any cell"
        elif b"\0" in chunk:  # Tags in UTF-16 would escape these counts.
            self.fault = "is not stored in UTF-8"
        return opened

    def check_packing(self, part: zipfile.ZipInfo) -> None:
        """Find a part that unpacks to far more than it takes in the archive.

        Rows without addresses, as Power BI writes them, pack almost as tightly as a zip bomb does.
        Each value therefore earns the part more room, up to a bound that only identical rows pass.
        """
        earned = min(2 * self.values, 100_000 + 2 * part.compress_size)
        room = part.compress_size + 500 + earned
        if part.file_size > _MOST_INFLATION * room or self.elements > _MOST_DENSITY * room:
            self.fault = self.fault or "is mostly empty or repeated cells, texts or styles"


class WorkbookArchive(zipfile.ZipFile):
    """A workbook past a limit raises TableError, and a damaged one raises other errors."""

    def __init__(self, data: bytes, limit: int, most_rows: int) -> None:
        self.fp = None  # ZipFile reads this when it is collected.
        if data.count(_PART_SIGNATURE) > _MOST_PARTS:
            raise refuse_workbook(f"has more than the limit of {_MOST_PARTS:,} parts")
        super().__init__(io.BytesIO(data))
        self.unpacked = sum(part.file_size for part in self.infolist())
        if self.unpacked > (most := _UNPACKED_BYTES * limit):
            raise refuse_workbook(f"unpacks to more than the limit of {most / 2**20:g} MB")
        self.parts: dict[str, PartCounts] = {}
        elements = texts = 0
        for part in self.infolist():
            self.parts[part.filename] = counts = PartCounts()
            for chunk in self._read_chunks(part):
                elements += counts.add(chunk)
                texts += chunk.count(b"<si") + chunk.count(b":si>") // 2
                if elements > _ELEMENTS * limit or texts > _TEXTS * limit:
                    raise refuse_workbook("has too many cells, counting the empty ones")
                if counts.least_rows > most_rows + 1:
                    counts.fault = f"has more than the limit of {most_rows:,} rows"
                if counts.fault:
                    break
            counts.check_packing(part)

    def open(self, name: str | zipfile.ZipInfo, *args: Any, **kwargs: Any) -> IO[bytes]:
        if fault := self.parts[name if isinstance(name, str) else name.filename].fault:
            raise refuse_workbook(fault)
        return super().open(name, *args, **kwargs)

    def _read_chunks(self, part: zipfile.ZipInfo) -> Iterator[bytes]:
        if part.compress_type not in _PACKINGS:
            raise zipfile.BadZipFile("A workbook is packed with Deflate.")
        # zipfile does not notice a part that understates its size.
        longer = copy.copy(part)
        longer.file_size += 1
        with super().open(longer) as file:
            size = 0
            while chunk := file.read(_CHUNK):
                if (size := size + len(chunk)) > part.file_size:
                    raise zipfile.BadZipFile("A part is larger than it says.")
                yield chunk
