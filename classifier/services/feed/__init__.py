"""What the marketplace's own site is told."""
