"""Dependency parsers. Each is found by name, and imported only when it is used."""

ALGORITHMS: dict[str, str] = {
    "beam": "jufa.parsers.beam:BeamParser",
    "greedy": "jufa.parsers.greedy:GreedyParser",
    "mst": "jufa.parsers.mst:MstParser",
    "mate": "jufa.parsers.mate:MateParser",
}
