from django.urls import path

from surveys.participant import entry, pages, rights

urlpatterns = [
    path("", entry.start, name="start"),
    path("resume/<slug:token>/", entry.resume, name="resume"),
    path("afresh/", entry.afresh, name="afresh"),
    path("page/", pages.page, name="page"),
    path("options/", rights.options, name="options"),
    path("consent/", rights.consent_copy, name="consent-copy"),
    path("withdraw/", rights.withdraw, name="withdraw"),
]
