"""Building a treebank in two proofreading passes: the store and its rules, with no HTTP."""
