"""Naive Bayes on text as scikit-learn and river do it. As a command: MODEL FILE OUTPUT scores a file."""

import pickle
import sys
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import CountVectorizer, HashingVectorizer
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline

# The default analyser splits at spaces, and so cannot read Chinese.
CHARACTERS = {"analyzer": "char", "ngram_range": (1, 2)}


def _hashing(**options):
    return make_pipeline(HashingVectorizer(alternate_sign=False, norm=None, **options), MultinomialNB())


def _counting(**options):
    return make_pipeline(CountVectorizer(**options), MultinomialNB())


class _River:
    def __init__(self, **options):
        from river import feature_extraction, naive_bayes

        tokens = {"tokenizer": list, "ngram_range": (1, 2)} if options else {}
        self.words, self.model = feature_extraction.BagOfWords(**tokens), naive_bayes.MultinomialNB()

    def fit(self, texts, labels):
        for text, label in zip(texts, labels):
            self.model.learn_one(self.words.transform_one(text), label)
        return self

    def predict_proba(self, texts):
        found = (self.model.predict_proba_one(self.words.transform_one(text)) for text in texts)
        return np.array([[chances[0], chances[1]] for chances in found])


PIPELINES = {"HashingVectorizer": _hashing, "CountVectorizer": _counting, "river": _River}


class Peer:
    """One pipeline on characters, or, `by_language`, words for English and characters for Chinese."""

    def __init__(self, name, by_language):
        self.pipelines = [PIPELINES[name](**CHARACTERS), *([PIPELINES[name]()] if by_language else [])]

    def _parts(self, texts):
        route = np.array([text.isascii() for text in texts]) * (len(self.pipelines) - 1)
        for number, pipeline in enumerate(self.pipelines):
            if len(places := (route == number).nonzero()[0]):
                yield pipeline, places, [texts[place] for place in places.tolist()]

    def fit(self, texts, labels):
        for pipeline, places, chosen in self._parts(texts):
            pipeline.fit(chosen, labels[places].tolist())
        return self

    def score(self, texts):
        chances = np.zeros(len(texts))
        for pipeline, places, chosen in self._parts(texts):
            chances[places] = pipeline.predict_proba(chosen)[:, 1]
        return chances


if __name__ == "__main__":
    model, file, output = map(Path, sys.argv[1:])
    table = pd.read_csv(file, dtype=str, keep_default_na=False, usecols=["external_id", "product", "details"])
    table["p_fake"] = pickle.loads(model.read_bytes()).score(
        (table["product"] + " " + table.details).tolist()
    )
    table[["external_id", "p_fake"]].to_csv(output, index=False)
