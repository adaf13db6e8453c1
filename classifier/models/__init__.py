from classifier.models.api_tokens import Token
from classifier.models.history import Check, Dispute, LabelAction, LabelEvent
from classifier.models.jobs import Chore, FilePart, Job
from classifier.models.lead import Label, Lead, Origin, QueueReason, Verdict
from classifier.models.lexicon import LexiconTerm
from classifier.models.privacy import DigestKey, ErasedContact, Guesses
from classifier.models.rules import Rule, RuleHit
from classifier.models.settings import FittedWeights, Settings
from classifier.models.site_fields import SiteField

__all__ = [
    "Check",
    "Chore",
    "DigestKey",
    "Dispute",
    "ErasedContact",
    "FilePart",
    "FittedWeights",
    "Guesses",
    "Job",
    "Label",
    "LabelAction",
    "LabelEvent",
    "Lead",
    "LexiconTerm",
    "Origin",
    "QueueReason",
    "Rule",
    "RuleHit",
    "Settings",
    "SiteField",
    "Token",
    "Verdict",
]
