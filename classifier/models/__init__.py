from classifier.models.api_tokens import Token
from classifier.models.history import Check, Dispute, LabelAction, LabelEvent
from classifier.models.jobs import Chore, FilePart, Job
from classifier.models.lead import Label, Lead, QueueReason, Verdict
from classifier.models.lexicon import LexiconTerm
from classifier.models.lists import ListEntry
from classifier.models.settings import FittedWeights, Settings

__all__ = [
    "Check",
    "Chore",
    "Dispute",
    "FilePart",
    "FittedWeights",
    "Job",
    "Label",
    "LabelAction",
    "LabelEvent",
    "Lead",
    "LexiconTerm",
    "ListEntry",
    "QueueReason",
    "Settings",
    "Token",
    "Verdict",
]
