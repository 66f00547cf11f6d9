"""Each export as a named file, for the admin and the API alike."""

from collections.abc import Iterator

from django.http import HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.utils.http import content_disposition_header

from analytics.exports.rows import read_rows, stream_csv, stream_json
from surveys.models import Survey
from surveys.spreadsheets import CSV_TYPE

JSON_TYPE = "application/json"


def send_rows_csv(survey: Survey) -> HttpResponseBase:
    rows = read_rows(survey)
    return _send(survey, f"{rows.file_stem}.csv", CSV_TYPE, stream_csv(rows))


def send_rows_json(survey: Survey) -> HttpResponseBase:
    rows = read_rows(survey)
    return _send(survey, f"{rows.file_stem}.json", JSON_TYPE, stream_json(rows))


def _send(
    survey: Survey, name: str, media_type: str, content: bytes | Iterator[bytes]
) -> HttpResponseBase:
    headers = {"Content-Disposition": content_disposition_header(True, f"{survey.slug}-{name}")}
    if isinstance(content, bytes):
        return HttpResponse(content, media_type, headers=headers)
    return StreamingHttpResponse(content, media_type, headers=headers)
