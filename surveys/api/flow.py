"""A participant's own flow, for a custom front end."""

from typing import Any

from django.shortcuts import get_object_or_404
from django.utils import translation
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.exceptions import NotAuthenticated
from rest_framework.parsers import JSONParser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from studyplatform.problems import InputError
from surveys.actions.answering import answer, questions_now, reveal
from surveys.actions.curating import erase
from surveys.actions.enrolling import enrol
from surveys.api.access import bearer
from surveys.api.base import valid
from surveys.models import Participant, Study
from surveys.presenting import present, present_closing, prose, requested_aid
from surveys.queries.admission import Refused, consent_stands, recruited_token, recruitment_ids
from surveys.queries.exits import way_back
from surveys.queries.visitors import find_participant, waiting_page
from surveys.tokens import SHAPE, new_token

# The flow uses no cookies, so a front end on any site may call it.
CORS = {"Access-Control-Allow-Origin": "*", "Access-Control-Allow-Headers": "Authorization, Content-Type"}
TOKEN: Any = [{"token": []}]


class InvitationSerializer(serializers.Serializer[Any]):
    title = serializers.CharField()
    language = serializers.CharField()
    version = serializers.IntegerField()
    consent_html = serializers.CharField()
    token = serializers.CharField(help_text="A fresh token to enrol with. Nothing is stored yet.")


class ConsentSerializer(serializers.Serializer[Any]):
    token = serializers.RegexField(f"^{SHAPE.pattern}$", help_text="From GET, or from an invitation link.")
    version = serializers.IntegerField(help_text="The version whose consent text was shown.")
    consent = serializers.BooleanField()
    pilot = serializers.BooleanField(default=False)
    recruitment = serializers.DictField(child=serializers.CharField(), default=dict, help_text="The link's parameters.")


class PageSerializer(serializers.Serializer[Any]):
    token = serializers.CharField(required=False, help_text="Given on enrolment: send it as the bearer from then on.")
    status = serializers.CharField()
    position = serializers.IntegerField()
    pages = serializers.IntegerField()
    page = serializers.DictField(help_text="What to show; see docs/api.md.")
    stored = serializers.BooleanField(required=False, help_text="False if that position had been answered already.")


class PositionSerializer(serializers.Serializer[Any]):
    position = serializers.IntegerField()


class AnswerSerializer(PositionSerializer):
    answers = serializers.DictField(default=dict, help_text="By question name: a value, or a list for multiple choice.")
    time_ms = serializers.IntegerField(min_value=0, max_value=10**11, required=False)
    away_ms = serializers.IntegerField(min_value=0, max_value=10**11, required=False)


class RevealSerializer(PositionSerializer):
    reveal = serializers.CharField(help_text="The aid's `reveal` value on the page.")


class FlowView(APIView):
    authentication_classes = []
    permission_classes = []
    parser_classes = [JSONParser]

    def get_authenticate_header(self, request: Request) -> str:
        return "Bearer"

    def finalize_response(self, request: Request, response: Response, *args: Any, **kwargs: Any) -> Response:
        translation.deactivate()
        self.headers |= CORS | {"Cache-Control": "no-store"}
        return super().finalize_response(request, response, *args, **kwargs)

    def participant(self) -> Participant:
        participant = find_participant(self.kwargs["slug"], bearer(self.request))
        if not participant or participant.cohort == "simulated":
            raise NotAuthenticated("Send `Authorization: Bearer TOKEN`, with the token that enrolment returned.")
        translation.activate(participant.design.spec.language.lower())
        return participant


def _state(participant: Participant, ids: dict[str, str] | None = None, **more: Any) -> Response:
    design = participant.design
    with translation.override(design.spec.language.lower()):
        if page := waiting_page(participant):
            shown = present(design, page, questions_now(participant, page), participant.memory)
        else:
            code, url = way_back(participant, ids or {})
            shown = present_closing(design.spec, participant.status) | {"completion_code": code, "return_url": url}
    pages = len(participant.pages) if page else participant.position
    return Response(
        {"status": participant.status, "position": participant.position, "pages": pages, "page": shown} | more
    )


class Start(FlowView):
    def study(self) -> Study:
        study = get_object_or_404(Study.objects.exclude(current=None), slug=self.kwargs["slug"])
        if study.status in ("draft", "closed"):
            raise Refused("closed" if study.opened_at else "unopened")
        return study

    @extend_schema(responses=InvitationSerializer, auth=[])
    def get(self, request: Request, slug: str) -> Response:
        """The consent text."""
        version = self.study().version
        spec = version.design.spec
        about = {"title": spec.title, "language": spec.language, "version": version.number}
        return Response(about | {"consent_html": prose(spec.consent.text), "token": new_token()})

    @extend_schema(request=ConsentSerializer, responses=PageSerializer, auth=[])
    def post(self, request: Request, slug: str) -> Response:
        """Agree or decline. Repeating it with the same token, or the same recruitment id, resumes."""
        study, given = self.study(), valid(ConsentSerializer, request.data)
        if given["consent"] and not consent_stands(study, str(given["version"])):
            raise InputError("The consent text has changed. Show the new one first.")
        cohort, ids = "pilot" if given["pilot"] else "live", recruitment_ids(study, given["recruitment"])
        token = recruited_token(study, cohort, ids) if ids else given["token"]
        participant = enrol(study=study, cohort=cohort, token=token, agreed=given["consent"], recruitment=ids)
        return _state(participant, ids, token=token)


class CurrentPage(FlowView):
    @extend_schema(responses=PageSerializer, auth=TOKEN)
    def get(self, request: Request, slug: str) -> Response:
        """The page that is waiting for an answer, or the closing page."""
        return _state(self.participant())

    @extend_schema(request=AnswerSerializer, responses=PageSerializer, auth=TOKEN)
    def post(self, request: Request, slug: str) -> Response:
        """Answer the page at `position`, and get the next. A repeat changes nothing."""
        participant, given = self.participant(), valid(AnswerSerializer, request.data)
        waiting_page(participant)
        listed = {name: value if isinstance(value, list) else [value] for name, value in given.pop("answers").items()}
        replies = {name: [str(each) for each in values if each is not None] for name, values in listed.items()}
        stored = answer(participant=participant, replies=replies, **given)
        return _state(participant if stored else self.participant(), stored=stored)


class Reveal(FlowView):
    @extend_schema(request=RevealSerializer, responses=PageSerializer, auth=TOKEN)
    def post(self, request: Request, slug: str) -> Response:
        """Ask for an aid that is shown on request."""
        participant, given = self.participant(), valid(RevealSerializer, request.data)
        waiting_page(participant)
        aid = requested_aid(participant.design.spec, given["reveal"])
        reveal(participant=participant, position=given["position"], aid=aid)
        return _state(participant)


class Withdraw(FlowView):
    @extend_schema(request=None, responses=PageSerializer, auth=TOKEN)
    def post(self, request: Request, slug: str) -> Response:
        """Withdraw, and erase every answer."""
        erase(participant=(participant := self.participant()), actor=None)
        return _state(participant)
