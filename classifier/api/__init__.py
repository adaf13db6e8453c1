from classifier.api.endpoints import api
from classifier.api.errors import no_room, no_such_endpoint, wrong_method

__all__ = ["api", "no_room", "no_such_endpoint", "wrong_method"]
