from classifier.models.alerts import Alert, AlertChannel, AlertLimits
from classifier.models.api_tokens import Token
from classifier.models.campaigns import Campaign, Member, Signature
from classifier.models.costs import Costs
from classifier.models.events import Event, LabelEvent
from classifier.models.history import Check, Dispute, LabelAction
from classifier.models.jobs import Chore, FilePart, Job
from classifier.models.lead import Label, Lead, Origin, QueueReason, Verdict
from classifier.models.lexicon import LexiconTerm
from classifier.models.privacy import DigestKey, ErasedContact, Guesses
from classifier.models.rules import Rule, RuleHit
from classifier.models.settings import FittedWeights, Settings
from classifier.models.site_fields import SiteField
from classifier.models.webhooks import Webhook

__all__ = [
    "Alert",
    "AlertChannel",
    "AlertLimits",
    "Campaign",
    "Check",
    "Chore",
    "Costs",
    "DigestKey",
    "Dispute",
    "ErasedContact",
    "Event",
    "FilePart",
    "FittedWeights",
    "Guesses",
    "Job",
    "Label",
    "LabelAction",
    "LabelEvent",
    "Lead",
    "LexiconTerm",
    "Member",
    "Origin",
    "QueueReason",
    "Rule",
    "RuleHit",
    "Settings",
    "Signature",
    "SiteField",
    "Token",
    "Verdict",
    "Webhook",
]
