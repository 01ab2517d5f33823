from django.urls import include, path, re_path
from django.views.generic import RedirectView

from surveys.health import health

urlpatterns = [
    re_path(r"^(?P<door>s|pilot)/(?P<slug>[a-z0-9-]+)/", include("surveys.participant.urls")),
    path("console/", include("surveys.console.urls")),
    path("api/", include("surveys.api.urls")),
    path("health/", health, name="health"),
    path("", RedirectView.as_view(pattern_name="studies"), name="home"),
]
