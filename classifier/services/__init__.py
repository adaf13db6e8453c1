"""What the product does. Pages, admin, the API and commands all call these."""


class Refusal(Exception):
    """A request that cannot be met. Its message names the cause, for the user."""
