import pytest

from tests.services.campaigns.site import Site


@pytest.fixture
def site(api):
    return Site(api)
