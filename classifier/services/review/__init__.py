"""People's judgements: the review queue, labels and a lead's history."""
