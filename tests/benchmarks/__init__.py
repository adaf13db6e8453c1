from leadcheck.cli import configure

# As in the product, and before numpy is imported. Peers run under the same settings.
configure()
