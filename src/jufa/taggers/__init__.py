"""Components that give words their parts of speech."""

ALGORITHMS = {
    "crf": "jufa.taggers.crf:CRFTagger",
    "hmm": "jufa.taggers.hmm:TrigramTagger",
    "hmm-bigram": "jufa.taggers.hmm:BigramTagger",
}
