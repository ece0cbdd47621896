"""Components that split text into words."""

ALGORITHMS = {
    "crf": "jufa.segmenters.crf:CRFSegmenter",
    "maxmatch": "jufa.segmenters.maxmatch:MaxMatchSegmenter",
}
