"""Dependency parsers. Each is found by name, and imported only when it is used."""

ALGORITHMS: dict[str, str] = {
    "beam": "jufa.parsers.beam:BeamParser",
    "greedy": "jufa.parsers.greedy:GreedyParser",
    "mst": "jufa.parsers.mst:MstParser",
    "mate": "jufa.parsers.mate:MateParser",
    "eisner-a": "jufa.parsers.generative:EisnerA",
    "eisner-b": "jufa.parsers.generative:EisnerB",
    "eisner-c": "jufa.parsers.generative:EisnerC",
    "constraint": "jufa.parsers.constraints.parser:ConstraintParser",
}
