from django.contrib import admin
from rest_framework_api_key.models import APIKey

from surveys.admin.surveys import SurveyAdmin
from surveys.models import Survey

admin.site.register(Survey, SurveyAdmin)
admin.site.unregister(APIKey)  # The library's own keys open nothing here.
