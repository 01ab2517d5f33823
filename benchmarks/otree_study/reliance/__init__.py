"""The example's 56 trials as an oTree app: one round each, unaided and then aided."""

import csv
from pathlib import Path

from otree.api import BaseConstants, BaseGroup, BasePlayer, BaseSubsession, Page, models, widgets

with Path("stimuli.csv").open(encoding="utf-8-sig") as file:
    ITEMS = list(csv.DictReader(file))


class C(BaseConstants):
    NAME_IN_URL = "reliance"
    PLAYERS_PER_GROUP = None
    NUM_ROUNDS = 2 * len(ITEMS)


class Subsession(BaseSubsession):
    pass


class Group(BaseGroup):
    pass


class Player(BasePlayer):
    decision = models.StringField(choices=["yes", "no"], widget=widgets.RadioSelectHorizontal, label="Give it?")
    confidence = models.IntegerField(choices=[1, 2, 3, 4, 5], widget=widgets.RadioSelectHorizontal, label="Sure?")


class Trial(Page):
    form_model = "player"
    form_fields = ["decision", "confidence"]

    @staticmethod
    def vars_for_template(player):
        aided, index = divmod(player.round_number - 1, len(ITEMS))
        item = ITEMS[index]
        aid = ["", item["qe_score"], item["backtranslation"]][player.id_in_subsession % 3] if aided else ""
        return {"source": item["source"], "translation": item["translation"], "aid": aid}


page_sequence = [Trial]
