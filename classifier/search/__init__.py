"""Finding leads: the index, the filtered list, and related leads."""
