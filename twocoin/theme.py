"""The admin's look and menu."""

from typing import Any

from django.urls import reverse_lazy

UNFOLD: dict[str, Any] = {
    "SITE_TITLE": "Twocoin",
    "SITE_HEADER": "Twocoin",
    "SITE_URL": None,
    "SITE_ICON": "/static/admin/twocoin.svg",
    "SITE_FAVICONS": [
        {"rel": "icon", "type": "image/svg+xml", "href": "/static/admin/twocoin.svg"}
    ],
    "SHOW_HISTORY": False,
    "STYLES": ["/static/admin/twocoin.css"],
    "SCRIPTS": ["/static/admin/twocoin.js"],
    "COLORS": {
        "primary": {
            "50": "#f0fdfa",
            "100": "#ccfbf1",
            "200": "#99f6e4",
            "300": "#5eead4",
            "400": "#2dd4bf",
            "500": "#14b8a6",
            "600": "#0f766e",
            "700": "#115e59",
            "800": "#134e4a",
            "900": "#0b3b38",
            "950": "#042f2e",
        }
    },
    "ACCOUNT": {
        "navigation": [
            {"title": "Change password", "link": reverse_lazy("admin:password_change")},
            {"title": "Two-factor login", "link": reverse_lazy("account:two_factor")},
        ]
    },
    "SIDEBAR": {
        "navigation": [
            {
                "items": [
                    {
                        "title": "Surveys",
                        "icon": "ballot",
                        "link": reverse_lazy("admin:surveys_survey_changelist"),
                    },
                    {"title": "Planner", "icon": "calculate", "link": reverse_lazy("planner")},
                    {
                        "title": "Colleagues",
                        "icon": "group",
                        "link": reverse_lazy("account:colleagues"),
                        "permission": lambda request: request.user.is_superuser,
                    },
                    {"title": "API tokens", "icon": "key", "link": reverse_lazy("account:tokens")},
                ]
            }
        ]
    },
}
