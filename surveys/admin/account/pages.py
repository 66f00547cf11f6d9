"""What the pages about accounts share."""

from typing import Any

from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render


def render_account_page(
    request: HttpRequest, template: str, title: str, **context: Any
) -> HttpResponse:
    """A new password, token or recovery code goes straight into this reply, never a session."""
    shared = {**admin.site.each_context(request), "title": title, "content_title": title}
    return render(request, f"admin/account/{template}.html", shared | context)
