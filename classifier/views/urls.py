"""Each module of pages lists its own addresses in `urlpatterns`."""

from importlib import import_module
from pkgutil import iter_modules

from classifier import views

_MODULES = [import_module(module.name) for module in iter_modules(views.__path__, f"{views.__name__}.")]
urlpatterns = [pattern for module in _MODULES for pattern in getattr(module, "urlpatterns", ())]
