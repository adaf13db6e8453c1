"""Keeping the stored counts equal to a recount of the labelled leads, whoever changes them."""
