"""The script that a user would write with the same libraries: the yardstick of speed.py.

python benchmarks/peer.py summarize FOLDER
python benchmarks/peer.py score FILE
"""

import random
import sys
from collections.abc import Callable, Sequence
from itertools import pairwise
from pathlib import Path

from deap import algorithms, base, creator, tools

NOT_NAMES = {"DATE", "TIME", "CARDINAL", "ORDINAL", "PERCENT", "MONEY", "QUANTITY"}

creator.create("Fitness", base.Fitness, weights=(1.0,))
creator.create("Individual", list, fitness=creator.Fitness)


def stock_search(size: int, fitness: Callable[[Sequence[int]], float]) -> list[int]:
    """DEAP's own loop, at the paper's 300 individuals for 300 generations."""
    toolbox = base.Toolbox()
    toolbox.register("evaluate", lambda order: (fitness(order),))
    toolbox.register("mate", tools.cxOrdered)
    toolbox.register("mutate", tools.mutShuffleIndexes, indpb=0.05)
    toolbox.register("select", tools.selTournament, tournsize=3)
    population = [creator.Individual(random.sample(range(size), size)) for _ in range(300)]
    best = tools.HallOfFame(1)
    algorithms.eaSimple(population, toolbox, cxpb=0.5, mutpb=0.2, ngen=300, halloffame=best, verbose=False)
    return list(best[0])


def main(command: str, path: Path) -> None:
    import spacy
    from sentence_transformers import SentenceTransformer

    from cohorder.resources.hub import encoder_folder
    from cohorder.resources.spacy_model import english_pipeline

    nlp = spacy.load(english_pipeline())
    encoder = SentenceTransformer(str(encoder_folder("minilm")))
    texts = [file.read_text() for file in (sorted(path.iterdir()) if path.is_dir() else [path])]
    # The rule-based splitter is the quick choice; parsing whole articles would flatter us.
    splitter = spacy.blank("en")
    splitter.add_pipe("sentencizer")
    sentences = [span.text.strip() for doc in splitter.pipe(texts) for span in doc.sents]
    if command == "summarize":
        sentences = extract(sentences)

    names = [{e.text.lower() for e in doc.ents if e.label_ not in NOT_NAMES} for doc in nlp.pipe(sentences)]
    vectors = encoder.encode(sentences, normalize_embeddings=True)
    cosines = (vectors @ vectors.T).tolist()
    table = [
        [0.8 * len(a & b) / max(1, min(len(a), len(b))) + 0.2 * cosines[i][j] for j, b in enumerate(names)]
        for i, a in enumerate(names)
    ]

    def coherence(order: Sequence[int]) -> float:
        return sum(table[a][b] for a, b in pairwise(order)) / (len(order) - 1)

    order = stock_search(len(sentences), coherence) if command == "summarize" else range(len(sentences))
    print(*(sentences[index] for index in order), coherence(order), sep="\n")


def extract(sentences: list[str]) -> list[str]:
    from sumy.models.dom import ObjectDocumentModel, Paragraph, Sentence
    from sumy.nlp.stemmers import Stemmer
    from sumy.summarizers.lex_rank import LexRankSummarizer
    from sumy.utils import get_stop_words

    class Words:
        def to_words(self, text: str) -> list[str]:
            return [word for piece in text.split() if (word := piece.strip(".,;:\"'()")).isalpha()]

    summarizer = LexRankSummarizer(Stemmer("english"))
    summarizer.stop_words = get_stop_words("english")
    document = ObjectDocumentModel([Paragraph([Sentence(text, Words()) for text in sentences])])
    return [str(sentence) for sentence in summarizer(document, 10)]


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
