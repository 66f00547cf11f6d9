from django.http import HttpResponse
from django.utils.http import content_disposition_header


def send_file(content: str | bytes, name: str, media_type: str) -> HttpResponse:
    headers = {"Content-Disposition": content_disposition_header(True, name)}
    charset = "; charset=utf-8" if isinstance(content, str) else ""
    return HttpResponse(content, media_type + charset, headers=headers)
