"""The model in memory: counts, weights, scores and explanations. Nothing here needs Django."""
