"""Components that give words their parts of speech."""

ALGORITHMS = {"crf": "jufa.taggers.crf:CRFTagger"}
