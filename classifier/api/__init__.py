from classifier.api import endpoints, stored_leads
from classifier.api.base import api
from classifier.api.errors import no_room, no_such_endpoint, wrong_method

__all__ = ["api", "endpoints", "no_room", "no_such_endpoint", "stored_leads", "wrong_method"]
