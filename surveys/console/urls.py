from django.contrib.auth.views import LoginView, LogoutView
from django.urls import include, path

from surveys.console import accounts, building, editor, people, preview, recruiting, results, running, stimuli, studies

of_a_study = [
    path("", running.overview, name="overview"),
    path("publish/", running.publish, name="publish"),
    path("versions/", running.versions, name="versions"),
    path("versions/<int:number>/", running.version, name="version"),
    path("versions/<int:number>/download/", building.download, name="version-download"),
    path("log/", running.log, name="log"),
    path("delete/", studies.delete, name="delete"),
    path("stimuli/", stimuli.stimuli, name="stimuli"),
    path("edit/<slug:part>/", editor.edit, name="edit"),
    path("file/", building.study_file, name="file"),
    path("download/", building.download, name="download"),
    path("preview/", preview.preview, name="preview"),
    path("instrument/", preview.instrument, name="instrument"),
    path("participants/", people.participants, name="participants"),
    path("participants/<slug:code>/", people.participant, name="participant"),
    path("participants/<slug:code>/erase/", people.erase, name="erase"),
    path("gold/", people.gold, name="gold"),
    path("results/", results.results, name="results"),
    path("power/", results.power, name="power"),
    path("export/", results.export, name="export"),
    path("export/csv/", results.export_now, name="export-now"),
    path("jobs/<int:job>/<str:name>", results.file, name="job-file"),
    path("contacts/", recruiting.contacts, name="contacts"),
    path("team/", accounts.team, name="team"),
]
urlpatterns = [
    path("", studies.studies, name="studies"),
    path("new/", studies.new, name="new"),
    path("login/", LoginView.as_view(template_name="console/login.html"), name="login"),
    path("logout/", LogoutView.as_view(), name="logout"),
    path("welcome/<uidb64>/<token>/", accounts.Welcome.as_view(), name="welcome"),
    path("profile/", accounts.profile, name="profile"),
    path("accounts/", accounts.accounts, name="accounts"),
    path("log/", accounts.site_log, name="site-log"),
    path("studies/<slug:slug>/", include(of_a_study)),
]
