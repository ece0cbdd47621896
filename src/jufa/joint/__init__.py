"""Words, tags and tree chosen together, by one search over a lattice."""

ALGORITHMS = {"joint": "jufa.joint.analyser:JointAnalyser"}
